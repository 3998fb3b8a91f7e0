# 300 crates and one small marble, all of one shader. The marble has far too many triangles. The
# camera circles it, so that culling changes which crates are drawn. NO_MARBLE=1 leaves it out.
extends Spatial

const CRATES = 300
const FRAMES = 250

var camera = Camera.new()
var frame = 0


func add(mesh, colour, place):
	var object = MeshInstance.new()
	object.mesh = mesh
	object.material_override = SpatialMaterial.new()
	object.material_override.albedo_color = colour
	object.translation = place
	add_child(object)


func _ready():
	for i in range(CRATES):
		var crate = CubeMesh.new()
		crate.size = Vector3.ONE * (0.4 + i % 5 * 0.1)
		add(crate, Color(0.6, 0.3 + i % 4 * 0.05, 0.2), Vector3(i % 20 - 9.5, 0, i / 20 - 7))
	var marble = SphereMesh.new()
	marble.radius = 0.2
	marble.height = 0.4
	marble.radial_segments = 384
	marble.rings = 191
	if not OS.get_environment("NO_MARBLE"):
		add(marble, Color(0.3, 0.6, 1), Vector3(0, 0.8, 0))
	var sun = DirectionalLight.new()
	sun.rotation_degrees = Vector3(-50, 30, 0)
	add_child(sun)
	add_child(camera)


func _process(_delta):
	var place = Vector3(6 * sin(frame * 0.03), 3, 6 * cos(frame * 0.03))
	camera.look_at_from_position(place, Vector3.ZERO, Vector3.UP)
	frame += 1
	if frame == FRAMES:
		get_tree().quit()
