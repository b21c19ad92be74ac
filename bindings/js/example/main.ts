import { createEngine } from "salvo-engine";
import * as THREE from "three";

const CAPACITY = 2000;
const TICK = 1 / 60;

const engine = await createEngine();
engine.loadString(
  `local salvo = require "salvo"
  salvo.projectile "ball" {
    startSpeed = 14, maxLifeTime = 6, collisionRadius = 0.1, collisionBehaviour = "bounce",
    components = { salvo.GravityMovement {} },
  }`,
  "ball.lua",
);
const world = engine.createWorld({ maxProjectiles: CAPACITY, events: [] });
world.addCollider({ shape: engine.shapes.plane([0, 1, 0]) });

const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
camera.position.set(0, 5, 20);
const balls = new THREE.InstancedMesh(
  new THREE.IcosahedronGeometry(0.1),
  new THREE.MeshNormalMaterial(),
  CAPACITY,
);
balls.frustumCulled = false;
const scene = new THREE.Scene().add(balls, new THREE.GridHelper(40, 20));

const positions = new Float32Array(3 * CAPACITY);
const matrix = new THREE.Matrix4();
const place = new THREE.Vector3();
let owed = 0;
let last: number | undefined;

renderer.setAnimationLoop((now) => {
  owed += Math.min((now - (last ?? now)) / 1000, 0.25);
  last = now;
  for (; owed >= TICK; owed -= TICK) {
    const direction = { x: Math.random() - 0.5, y: 3, z: Math.random() - 0.5 };
    world.launch("ball", { position: [0, 0.2, 0], direction });
    world.step(TICK);
  }
  balls.count = world.draw({ positions });
  for (let index = 0; index < balls.count; index++)
    balls.setMatrixAt(index, matrix.setPosition(place.fromArray(positions, 3 * index)));
  balls.instanceMatrix.needsUpdate = true;
  renderer.render(scene, camera);
  document.title = `${balls.count} balls`;
});
