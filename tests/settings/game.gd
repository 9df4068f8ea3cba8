# A game that writes a ConfigFile and a resource, or prints what it loads from them.
extends SceneTree

func _init():
	var config = ConfigFile.new()
	if OS.get_environment("WRITE") != "":
		config.set_value("meta", "version", 1)
		config.set_value("player", "hp", 3)
		config.set_value("player", "speed", 2.0)
		config.set_value("player", "name", "A \"b\"\nc")
		config.set_value("player", "at", Vector2(1.5, -2))
		config.set_value("player", "path", PoolVector2Array([Vector2(1, 2)]))
		config.set_value("player", "bag", {1: "rope", "keys": [1, 2.5]})
		config.save("res://a.cfg")
		var made = Resource.new()
		var part = Gradient.new()
		part.colors = PoolColorArray([Color(0, 0, 0), Color(1, 0, 0)])
		made.set_meta("part", part)
		made.set_meta("gold", 5)
		ResourceSaver.save("res://a.tres", made)
	else:
		config.load("res://b.cfg")
		for section in config.get_sections():
			for key in config.get_section_keys(section):
				print(section, ".", key, "=", var2str(config.get_value(section, key)).replace("\n", ""))
		var saved = load("res://b.tres")
		print("gold=", var2str(saved.get_meta("gold")), " colors=", var2str(saved.get_meta("part").colors))
	quit()
