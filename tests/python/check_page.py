"""Uses the page of `diff --format html` in headless Chromium.

With SCREENSHOTS set to a folder, it also saves pictures there.
"""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

ZOA = Path(__file__).resolve().parents[2] / "fixtures/zoa"
SAVETOOL = Path(os.environ["SAVETOOL_FOLDER"]) / "savetool"


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                     "disable-background-networking", "disable-component-update",
                     "disable-dev-shm-usage", f"user-data-dir={cls.folder}/profile",
                     "window-size=1100,700"] + (["no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument("--" + flag)
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, before, after, folder):
        page = self.folder / "page.html"
        page.write_bytes(subprocess.run([SAVETOOL, "diff", before, after, "--format", "html"],
                                        cwd=folder, check=False, stdout=subprocess.PIPE).stdout)
        self.browser.get(page.as_uri())

    def open_data(self, before, after):
        for name, data in [("a.json", before), ("b.json", after)]:
            (self.folder / name).write_text(json.dumps(data))
        self.open("a.json", "b.json", self.folder)

    def find(self, name):
        return self.browser.find_element(By.ID, name)

    def rows(self):
        return self.browser.find_elements(By.CSS_SELECTOR, "#rows > .row")

    def wait_for(self, name, text):
        WebDriverWait(self.browser, 60).until(lambda _: text in self.find(name).text)

    def picture(self, name):
        if "SCREENSHOTS" in os.environ:
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{name}.png")

    def test_a_bug_report(self):
        self.open("before.json", "after.json", ZOA)
        self.assertIn("4 changes in 2 sections", self.find("headline").text)
        self.assertEqual(self.find("count").text, "4 of 12 shown")
        self.assertIn("9007199254740992\n9007199254740993", self.find("rows").text)
        self.rows()[2].click()
        self.assertEqual(self.find("detail-path").text, "items[instanceId=c9d2]")
        self.assertIn("quest.keycard_red", self.find("detail-old").text)
        self.picture("light")
        self.rows()[0].click()
        self.assertNotIn("c9d2", self.find("rows").text)
        self.find("tree").send_keys(Keys.ARROW_RIGHT, Keys.ARROW_DOWN, Keys.ARROW_DOWN)
        self.assertEqual(self.find("detail-path").text, "items[instanceId=c9d2]")
        self.find("noise").click()
        self.assertEqual(self.find("count").text, "12 of 12 shown")
        body = self.browser.find_element(By.TAG_NAME, "body")
        light = body.value_of_css_property("background-color")
        self.find("theme").click()
        self.assertNotEqual(body.value_of_css_property("background-color"), light)
        self.picture("dark")
        self.find("search").send_keys("KEYCARD")
        self.wait_for("count", "1 of 12")

    def test_markup_stays_text(self):
        markup = "</script><img src=x onerror=alert(1)><!--`|"
        self.open_data({markup: 1, "__proto__": 1}, {markup: markup + "\x1b", "__proto__": 2})
        self.rows()[1].click()
        self.assertEqual(self.find("detail-new").text, json.dumps(markup + "\x1b"))
        self.assertIn(markup, self.find("detail-path").text)
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])

    def test_a_long_diff_opens_folded_and_an_object_is_a_tree(self):
        lost = {"id": "k2", "name": "Keycard", "stats": {"owner": 76561198012345677, "tags": ["a"]}}
        self.open_data(*({"bag": bag, "world": {f"n{i}": i + shift for i in range(50)}}
                         for bag, shift in [([{"id": "a"}, lost], 0), ([{"id": "a"}], 1)]))
        self.assertRegex(self.find("overview").text, r"Vanished\s+bag\s+Keycard")
        self.assertEqual(len(self.rows()), 3)
        self.assertIn("Keycard", self.rows()[1].text)
        self.browser.execute_script("document.getElementById('overview').hidden = true; draw()")
        self.rows()[1].click()
        self.rows()[4].click()
        self.assertRegex(self.rows()[5].text, r"owner\s+76561198012345677")
        self.assertEqual(self.find("detail-path").text, "bag[id=k2].stats")

    def test_a_hundred_thousand_changes(self):
        self.open_data(*({"entities": [{"id": f"e{i}", "position": {"x": i + shift}}
                                       for i in range(100_000)]} for shift in (0.25, 0.75)))
        self.assertEqual(self.find("count").text, "100,000 of 100,000 shown")
        self.find("expand").click()
        self.browser.execute_script("document.getElementById('tree').scrollTop = 1e9")
        self.wait_for("rows", "99999.75")
        self.assertLess(len(self.rows()), 60)
        self.picture("large")
        self.find("search").send_keys("e54321]")
        self.wait_for("count", "1 of 100,000")
        self.assertIn("54321.75", self.find("rows").text)


if __name__ == "__main__":
    unittest.main()
