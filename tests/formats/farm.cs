// A game that saves with XmlSerializer. Built with -d:V2, it is the next release.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Xml.Serialization;

public enum Season { Spring, Winter }

[XmlInclude(typeof(Tool))]
public class Item {
  [XmlAttribute] public string name;
  public int count;
}

public class Tool : Item { public int level; }

public class Farm {
  public int version = 1;
  public string owner;
#if V2
  public long coins;
  public bool married;
#else
  public long gold;
  public string hint;
#endif
  public float energy;
  public Season season;
  public int? pet;
  public List<Item> bag = new List<Item>();
  public List<int> plots = new List<int>();
}

static class Game {
  static void Main(string[] args) {
    System.Threading.Thread.CurrentThread.CurrentCulture = CultureInfo.InvariantCulture;
    Console.OutputEncoding = new System.Text.UTF8Encoding(false);
    var serializer = new XmlSerializer(typeof(Farm));
    if (args[0] == "write") {
      var fresh = new Farm { owner = "Ann", energy = 0.1f };
#if !V2
      fresh.gold = 9007199254740993;
      fresh.hint = "dig";
#endif
      fresh.bag.Add(new Item { name = "seed", count = 3 });
      fresh.bag.Add(new Tool { name = "hoe", count = 1, level = 2 });
      using (var file = new StreamWriter(args[1])) serializer.Serialize(file, fresh);
      return;
    }
    serializer.UnknownElement += (sender, unknown) => Console.Write("unknown=" + unknown.Element.Name + " ");
    Farm farm;
    using (var file = File.OpenRead(args[1])) farm = (Farm)serializer.Deserialize(file);
#if V2
    Console.Write("coins={0} married={1} ", farm.coins, farm.married);
#else
    Console.Write("gold={0} hint={1} ", farm.gold, farm.hint);
#endif
    Console.Write("version={0} owner=({1}) energy={2:R} season={3} pet=({4}) plots=({5}) bag=",
                  farm.version, farm.owner, farm.energy, farm.season, farm.pet, string.Join(",", farm.plots));
    foreach (var item in farm.bag) {
      Console.Write("{0}*{1}{2};", item.name, item.count, item is Tool ? "@" + ((Tool)item).level : "");
    }
  }
}
