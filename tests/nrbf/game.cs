// A game that saves with BinaryFormatter. `write FILE` saves, and `read FILE` prints what it loads.
// Built with -d:NEXT, it has the classes of the game's next version. It must load only files that
// the test wrote.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization.Formatters.Binary;

enum Rank : short { Page, Squire, Knight }

[Serializable] struct Spot { public float x, y; }

[Serializable] class Item {
  public string name;
#if NEXT
  public int amount;
#else
  public int count;
#endif
  public Hero owner;
}

[Serializable] class Sword : Item { public byte edge; }

[Serializable] class Being { protected int life = 9; }

[Serializable] class Hero : Being {
  public int version;
#if NEXT
  public string Title { get; set; }
  public long score;
  public float speed;
  public double luck;
  public Item spare;
  public string[] notes;
#else
  public string Name { get; set; }
  public int score;
  public bool cheats;
#endif
  public string nick;
  public Rank rank;
  public Spot spot;
  public List<Item> bag = new List<Item>();
  public Item held;
  public List<int> seen = new List<int>(), unseen = new List<int>(), route, sameRoute;
  public List<Spot> trail = new List<Spot>();
  public Dictionary<string, int> stats = new Dictionary<string, int>();
  public Dictionary<Rank, Item> gifts = new Dictionary<Rank, Item>();
  public Dictionary<string, object> extras = new Dictionary<string, object>();
  public HashSet<string> flags = new HashSet<string>();
  public string[] slots = new string[5];
  public int[,] map = {{1, 2}, {3, 4}};
  public byte[] icon = {0, 255};
  public int? best = 3;
  public char mark = '\u00e9';
  public decimal money = 1.50m;
  public DateTime saved = new DateTime(2026, 1, 2, 3, 4, 5, DateTimeKind.Utc);
}

static class Game {
  static Hero Start() {
    var hero = new Hero {version = 1, nick = "Ann", rank = Rank.Squire, score = 70};
#if !NEXT
    hero.Name = "Ann";
    hero.bag.Add(new Item {name = "rope", count = 2});
    hero.bag.Add(new Item {name = "torch", count = 3, owner = hero});
    hero.bag.Add(hero.held = new Sword {name = "Ann", count = 1, edge = 7});
#endif
    hero.spot.x = 0.1f;
    hero.trail.Add(hero.spot);
    hero.route = hero.sameRoute = new List<int> {5, 6};
    hero.stats["str"] = 4;
    hero.stats["$id"] = 5;
    hero.extras["time"] = 8L;
    hero.slots[1] = "map";
    return hero;
  }

  // An object that is met again is printed as @ and the number that it got at first.
  static string Show(object value, List<object> met) {
    if (value == null) return "null";
    if (value is DateTime) return ((DateTime)value).ToString("o");
    if (value is IConvertible) return Convert.ToString(value, CultureInfo.InvariantCulture);
    if (!value.GetType().IsValueType) {
      if (met.Contains(value)) return "@" + met.IndexOf(value);
      met.Add(value);
    }
    if (value is IEnumerable) {
      return "[" + string.Join(",", ((IEnumerable)value).Cast<object>().Select(x => Show(x, met))) + "]";
    }
    var all = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
    var fields = value.GetType().GetFields(all).OrderBy(f => f.Name, StringComparer.Ordinal);
    return "{" + string.Join(" ", fields.Select(f => f.Name + "=" + Show(f.GetValue(value), met))) + "}";
  }

  static void Main(string[] arguments) {
    using (var file = File.Open(arguments[1], FileMode.OpenOrCreate)) {
      if (arguments[0] == "write") {
        new BinaryFormatter().Serialize(file, Start());
      } else {
        var text = Show(new BinaryFormatter().Deserialize(file), new List<object>());
        var bytes = System.Text.Encoding.UTF8.GetBytes(text + "\n");
        Console.OpenStandardOutput().Write(bytes, 0, bytes.Length);
      }
    }
  }
}
