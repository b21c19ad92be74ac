import type { DrawnPart, Vec3 } from "salvo-engine";
import * as THREE from "three";
import type { Solid } from "../protocol";

const COLORS = { collider: 0x66707f, target: 0xe8845c, absent: 0x555555, zone: 0x9070ff };
const vectorOf = ({ x, y, z }: Vec3) => new THREE.Vector3(x, y, z);

function geometryOf({ type, radius, a, b, size, normal, triangles }: DrawnPart): THREE.BufferGeometry {
  if (type === "sphere") return new THREE.SphereGeometry(radius, 16, 10);
  if (type === "box") return new THREE.BoxGeometry(size.x, size.y, size.z);
  if (type === "plane") return new THREE.PlaneGeometry(400, 400).lookAt(vectorOf(normal));
  if (type === "capsule") {
    const axis = vectorOf(b).sub(vectorOf(a));
    const turn = new THREE.Quaternion().setFromUnitVectors(
      THREE.Object3D.DEFAULT_UP,
      axis.clone().normalize(),
    );
    const middle = vectorOf(a).addScaledVector(axis, 0.5);
    return new THREE.CapsuleGeometry(radius, axis.length(), 4, 12)
      .applyQuaternion(turn)
      .translate(middle.x, middle.y, middle.z);
  }
  const mesh = new THREE.BufferGeometry().setAttribute(
    "position",
    new THREE.BufferAttribute(triangles ?? new Float32Array(), 3),
  );
  mesh.computeVertexNormals();
  return mesh;
}

function keyOf({ type, radius, a, b, size, normal, triangles }: DrawnPart): string {
  return JSON.stringify([
    type,
    radius,
    a,
    b,
    size,
    normal,
    triangles?.reduce((sum, value, index) => sum + value * (index + 1), 0),
  ]);
}

/** Bodies and zones, drawn from their own shapes. */
export class Solids extends THREE.Group {
  readonly #meshes: THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>[] = [];
  #geometries = new Map<string, THREE.BufferGeometry>();

  update(solids: Solid[], showsHitboxes: boolean): void {
    const used = new Map<string, THREE.BufferGeometry>();
    const pieces = solids.flatMap((solid) => solid.parts.map((part) => ({ solid, part })));
    for (const [index, { solid, part }] of pieces.entries()) {
      const key = keyOf(part);
      const geometry = used.get(key) ?? this.#geometries.get(key) ?? geometryOf(part);
      used.set(key, geometry);
      const mesh =
        this.#meshes[index] ??
        new THREE.Mesh(
          geometry,
          new THREE.MeshLambertMaterial({ side: THREE.DoubleSide, transparent: true }),
        );
      if (!mesh.parent) this.add(mesh);
      this.#meshes[index] = mesh;
      mesh.geometry = geometry;
      mesh.quaternion.copy(solid.rotation as THREE.Quaternion);
      mesh.position.copy(part.position).applyQuaternion(solid.rotation).add(solid.position);
      mesh.quaternion.multiply(new THREE.Quaternion().copy(part.rotation as THREE.Quaternion));
      this.#paint(mesh.material, solid, part.type === "plane", showsHitboxes);
    }
    for (const [index, mesh] of this.#meshes.entries()) mesh.visible = index < pieces.length;
    for (const [key, geometry] of this.#geometries) if (!used.has(key)) geometry.dispose();
    this.#geometries = used;
  }

  #paint(
    material: THREE.MeshLambertMaterial,
    { role, color }: Solid,
    isPlane: boolean,
    showsHitboxes: boolean,
  ): void {
    if (color) material.color.setRGB(...color, THREE.SRGBColorSpace);
    else material.color.set(isPlane ? 0x1c222c : COLORS[role]);
    material.wireframe = showsHitboxes && !isPlane;
    material.emissive.set(material.wireframe ? 0x30c060 : 0);
    material.opacity = role === "zone" ? 0.15 : role === "absent" ? 0.35 : 1;
    material.depthWrite = material.opacity === 1;
  }
}
