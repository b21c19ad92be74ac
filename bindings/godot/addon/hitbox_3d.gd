class_name SalvoHitbox3D
extends BoneAttachment3D
## A shape on a bone of a Skeleton3D, for the [SalvoTarget] above it. Hits name this node as their part.

@export var shape: Shape3D
## Of the shape, from the bone.
@export var offset := Transform3D.IDENTITY


func shape_transform() -> Transform3D:
	var skeleton := get_skeleton()
	# The node itself moves only once a frame, which may be after the physics tick that posed the bone.
	if skeleton and bone_idx >= 0 and not _has_modifiers(skeleton):
		return skeleton.global_transform * skeleton.get_bone_global_pose(bone_idx) * offset
	return global_transform * offset


# What inverse kinematics and ragdolls do to a bone shows only in the nodes that are attached to it.
func _has_modifiers(skeleton: Skeleton3D) -> bool:
	for child in skeleton.get_children():
		if child is SkeletonModifier3D and (child as SkeletonModifier3D).active:
			return true
	return false
