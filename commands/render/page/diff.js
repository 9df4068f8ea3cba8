// Builds a tree from the changes' paths, and draws only the rows that are in view. Values stay
// strings, so that no digit is rounded, and reach the page only as text nodes.
"use strict";

const ROW_HEIGHT = 24;
const MOST_ROWS_AT_FIRST = 500;
const TALLEST = 8e6; // Browsers cut an element that is much taller.
const STEP = /\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]|[^.[]+/g;
const TOKEN = /"(?:[^"\\]|\\.)*"?|[{}[\]]|[^\s,:{}[\]"]+/g;
const SIGNS = { "+": "added", "-": "removed", "~": "changed" };

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const changes = data.groups.flatMap((group) =>
  group.changes.map(([sign, path, before, after, remark, noise, tiny]) =>
    ({ titles: group.titles, sign, path, before, after, remark, noise, tiny })));
const TINY_TITLE = "Numbers that moved by less than 0.001";
const foldsTiny = changes.filter((change) => change.tiny).length > 3;
let root;
let visible = [];
let chosen = null;

function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

function branch(parent, name, isGroup) {
  parent.byName ??= new Map();
  if (!parent.byName.has(name)) {
    const child = { name, isGroup, children: [], count: 0, open: true };
    parent.byName.set(name, child);
    parent.children.push(child);
  }
  const child = parent.byName.get(name);
  child.count += 1;
  return child;
}

// The members or items of an object or list, as [name, text]. JSON.parse would round numbers, and
// fail on a value that was cut. A string that holds an object or list counts as that.
function partsOf(json) {
  let text = json;
  if (/^"[{[].*"$/.test(text)) {
    try { text = JSON.parse(text); } catch { return []; }
  }
  if (!/^[{[]/.test(text)) return [];
  const parts = [];
  let depth = 0;
  let start = 0;
  let name = null;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (depth === 1 && text[0] === "{" && name === null && token !== "}") {
      name = token.replace(/^"|"$/g, "");
      continue;
    }
    if (depth === 1) start = index;
    const closes = token === "}" || token === "]";
    depth += closes ? -1 : Number(token === "{" || token === "[");
    if (depth === 1 && index > 0) {
      parts.push([name ?? `[${parts.length}]`, text.slice(start, index + token.length)]);
      name = null;
    }
  }
  if (depth > 1) parts.push([name ?? `[${parts.length}]`, text.slice(start)]);
  return parts;
}

// Gives an added, removed or replaced object its members as rows, once it is first drawn.
function addMembers(node) {
  const { change } = node;
  if (!change || node.children) return;
  const byName = new Map();
  for (const side of ["before", "after"]) {
    for (const [name, text] of change[side] === null ? [] : partsOf(change[side])) {
      const key = byName.get(name)?.[side] ? `${name}[#${byName.size}]` : name;
      byName.set(key, { before: null, after: null, ...byName.get(key), [side]: text });
    }
  }
  if (byName.size === 0) return;
  node.children = [...byName].map(([name, sides]) => ({ name, change: { ...change, ...sides, remark: "",
    path: change.path + (name.startsWith("[") || change.path === "" ? "" : ".") + name } }));
}

// A branch with a single child is drawn on the same row as that child.
function joinChains(parent) {
  parent.children = parent.children.map((first) => {
    let node = first;
    while (!node.isGroup && node.children?.length === 1) {
      const [only] = node.children;
      only.name = node.name + (only.name === "" || only.name.startsWith("[") ? "" : ".") + only.name;
      node = only;
    }
    if (node.children) joinChains(node);
    return node;
  });
}

// Opens the tree one level at a time, until there would be too many rows to read.
function openWhatFits() {
  let rows = root.children.length;
  for (let level = root.children; level.length > 0;) {
    for (const node of level.filter((each) => each.children)) {
      node.open = rows + node.children.length <= MOST_ROWS_AT_FIRST;
      rows += node.open ? node.children.length : 0;
    }
    level = level.flatMap((node) => (node.open ? node.children : []));
  }
}

function isWanted(change, words) {
  if (change.noise && !byId("noise").checked) return false;
  if (words.length === 0) return true;
  change.text ??= [...change.titles, change.path, change.before, change.after, change.remark].join("\n").toLowerCase();
  return words.every((word) => change.text.includes(word));
}

function buildTree() {
  const words = byId("search").value.toLowerCase().split(" ").filter(Boolean);
  const wanted = changes.filter((change) => isWanted(change, words));
  root = { children: [] };
  for (const change of [...wanted.filter((each) => !each.tiny), ...wanted.filter((each) => each.tiny)]) {
    const titles = change.tiny && foldsTiny ? [TINY_TITLE, ...change.titles] : change.titles;
    let node = titles.reduce((parent, title) => branch(parent, title, true), root);
    const steps = change.path.match(STEP) ?? [];
    const name = steps.pop() ?? "";
    node = steps.reduce((parent, step) => branch(parent, step, false), node);
    node.children.push({ name, change });
  }
  joinChains(root);
  if (words.length === 0 && data.overview.length > 0) openAll(root, false);
  else if (words.length === 0) openWhatFits();
  if (words.length === 0 && root.byName?.has(TINY_TITLE)) root.byName.get(TINY_TITLE).open = false;
  // A single top-level row is always opened, or the page would show nothing.
  if (root.children.length === 1) root.children[0].open = true;
  byId("count").textContent = `${wanted.length.toLocaleString("en")} of ${changes.length.toLocaleString("en")} shown`;
  choose(null);
  listRows();
}

function listRows() {
  visible = [];
  const add = (parent, depth) => {
    for (const node of parent.children) {
      node.depth = depth;
      visible.push(node);
      if (node.open) add(node, depth + 1);
    }
  };
  add(root, 0);
  byId("extent").style.height = `${Math.min(visible.length * ROW_HEIGHT, TALLEST)}px`;
  draw();
}

// The value with the part that differs from `other` marked. A row starts shortly before that part.
function marked(value, other, isRow) {
  if (value === null) return [];
  if (other === null) return [isRow ? value.slice(0, 300) : value];
  let start = 0;
  let tail = 0;
  const most = Math.min(value.length, other.length);
  while (start < most && value[start] === other[start]) start += 1;
  while (tail < most - start && value.at(-1 - tail) === other.at(-1 - tail)) tail += 1;
  // The cut must not split a surrogate pair.
  if (/[\ud800-\udbff]/.test(value.charAt(start - 1))) start -= 1;
  if (tail > 0 && /[\udc00-\udfff]/.test(value.at(-tail))) tail -= 1;
  const head = value.slice(0, start);
  const isCut = isRow && start > 24 && !/^[-\d]/.test(value);
  return [isCut ? `…${head.slice(-12)}` : head, element("mark", "", value.slice(start, value.length - tail)),
    value.slice(value.length - tail)];
}

function cellsOf(node) {
  const { change } = node;
  if (!change) {
    return [element("span", "wide", `${node.count.toLocaleString("en")} change${node.count === 1 ? "" : "s"}`)];
  }
  if (change.before === null && change.after === null) return [element("span", "wide", change.remark)];
  const cells = [
    element("span", change.before === null ? "" : "old", ...marked(change.before, change.after, true)),
    element("span", change.after === null ? "" : "new", ...marked(change.after, change.before, true))];
  // An object's remark names it, which says more than the start of its text.
  if (node.children && change.remark && !change.noise) {
    cells[change.after === null ? 0 : 1].replaceChildren(change.remark);
    return cells;
  }
  if (change.remark) cells[change.before === null ? 0 : 1].append(element("span", "dim", `  ${change.remark}`));
  return cells;
}

function rowOf(node) {
  const { change } = node;
  addMembers(node);
  const name = element("span", "", element("span", "sign", !node.children ? "" : node.open ? "▾" : "▸"),
    change ? element("span", `sign ${SIGNS[change.sign]}`, change.sign) : "", node.name || "(all of it)");
  name.style.paddingLeft = `${16 + 16 * node.depth}px`;
  const row = element("div", `row${node.isGroup ? " group" : ""}${change?.noise ? " noise" : ""}`, name, ...cellsOf(node));
  row.setAttribute("role", "treeitem");
  row.setAttribute("aria-level", node.depth + 1);
  row.setAttribute("aria-selected", node === chosen);
  if (node.children) row.setAttribute("aria-expanded", Boolean(node.open));
  row.onclick = () => activate(node);
  return row;
}

// Pixels of rows for each pixel of scrolling: 1, unless the rows are taller than TALLEST.
function scale() {
  const view = byId("tree").clientHeight;
  return Math.max(1, (visible.length * ROW_HEIGHT - view) / (TALLEST - view));
}

function draw() {
  const { scrollTop, clientHeight } = byId("tree");
  const first = Math.floor((scrollTop * scale()) / ROW_HEIGHT);
  byId("rows").style.top = `${scrollTop - ((scrollTop * scale()) % ROW_HEIGHT)}px`;
  byId("rows").replaceChildren(...visible.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 1).map(rowOf));
}

function choose(node) {
  chosen = node;
  const change = node?.change;
  byId("detail").hidden = !change;
  if (!change) return;
  byId("detail-path").textContent = change.path || change.titles.at(-1);
  for (const [side, value, other] of [["old", change.before, change.after], ["new", change.after, change.before]]) {
    byId(`detail-${side}`).className = value === null ? "dim" : side;
    byId(`detail-${side}`).replaceChildren(...(value === null ? [other === null ? change.remark : "(absent)"] : marked(value, other, false)));
  }
}

function activate(node) {
  if (node.children) node.open = !node.open;
  choose(node);
  listRows();
}

function openAll(parent, open) {
  for (const node of parent.children.filter((each) => each.children)) {
    node.open = open;
    openAll(node, open);
  }
}

function onKey(event) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by && visible.length > 0) {
    const at = Math.max(0, Math.min(visible.length - 1, visible.indexOf(chosen) + by));
    const tree = byId("tree");
    choose(visible[at]);
    tree.scrollTop = Math.max(Math.min(tree.scrollTop, (at * ROW_HEIGHT) / scale()), ((at + 1) * ROW_HEIGHT - tree.clientHeight) / scale());
    draw();
  } else if (chosen?.children && ["Enter", chosen.open ? "ArrowLeft" : "ArrowRight"].includes(event.key)) {
    activate(chosen);
  } else {
    return;
  }
  event.preventDefault();
}

document.title = `${data.before} → ${data.after}`;
for (const id of ["before", "after", "headline"]) byId(id).textContent = data[id];
for (const note of data.notes) byId("notes").append(element("li", "", note));
byId("overview").hidden = data.overview.length === 0;
for (const [title, rows] of data.overview) {
  byId("tables").append(element("table", "", element("caption", "", title),
    ...rows.map((cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell))))));
}
document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
byId("noise").checked = data.showNoise || changes.every((change) => change.noise);

let typing;
byId("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(buildTree, 120);
};
byId("noise").onchange = buildTree;
for (const [id, open] of [["expand", true], ["collapse", false]]) {
  byId(id).onclick = () => {
    openAll(root, open);
    listRows();
  };
}
byId("theme").onclick = () => document.documentElement.classList.toggle("dark");
byId("overview").ontoggle = draw;
byId("tree").onscroll = draw;
byId("tree").onkeydown = onKey;
window.onresize = draw;
buildTree();
