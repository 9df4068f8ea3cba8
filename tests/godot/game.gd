# Run with "write", it saves in each container. Otherwise it prints what it loads from each.
extends SceneTree

func opened(kind, mode):
	var file = File.new()
	var path = "res://%s.sav" % kind
	if kind == "plain":
		file.open(path, mode)
	elif kind == "secret":
		file.open_encrypted_with_pass(path, mode, "example")
	else:
		file.open_compressed(path, mode, int(kind))
	return file

func _init():
	for kind in ["plain", "secret", "0", "1", "2", "3"]:
		if "write" in OS.get_cmdline_args():
			var file = opened(kind, File.WRITE)
			file.store_var({"version": 1, "gold": 5, "speed": 0.5, "name": "Ann", "cheats": true,
				"spot": Vector2(1, 2), "tint": Color(1, 0, 0, 1), "door": NodePath("/a/b:c"),
				"tiles": {Vector2(1, 2): 3}, "icon": PoolByteArray([0, 255]),
				"tags": PoolStringArray(["a"]), "route": PoolVector2Array([Vector2(3, 4)]),
				"rest": [null, Rect2(), Vector3(), Transform2D(), Plane(), Quat(), AABB(), Basis(),
					Transform(), RID(), PoolIntArray([1]), PoolRealArray([1.5]),
					PoolVector3Array([Vector3()]), PoolColorArray([Color()])]})
			file.store_var(Resource.new(), true)
			file.store_var("long ".repeat(2000))
			file.close()
		else:
			var file = opened(kind, File.READ)
			var data = var2str(file.get_var()).replace("\n", " ")
			print("loaded ", data, " ", file.get_var(true).resource_name, " ", file.get_var().length())
	quit()
