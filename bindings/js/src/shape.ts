import type { Core } from "./core.js";
import { SalvoError } from "./error.js";
import { readStruct, toNumber } from "./marshal.js";
import { type ShapePart, structs } from "./raw.js";
import type { QuatLike, Vec3Like } from "./types.js";

/** A piece of a shape, for drawing it. A mesh has nine floats for each triangle. */
export interface DrawnPart extends ShapePart {
  triangles?: Float32Array;
}

/** A copy of all that a renderer needs of the shape at an address. */
export function partsOf(core: Core, shape: number): DrawnPart[] {
  const { c, heap } = core;
  const parts: DrawnPart[] = [];
  const { size, fields } = structs.salvo_shape_part;
  const out = heap.temporary(size);
  const count = heap.temporary(4);
  while (shape !== 0 && c._salvo_shape_part_at(shape, parts.length, out)) {
    const part = readStruct<DrawnPart>(core, out, "salvo_shape_part");
    if (part.type === "mesh") {
      const first = c._salvo_shape_triangles(heap.u32(out + fields.shape[0]), count);
      if (first === 0) throw new SalvoError("errorMemory", "out of memory");
      part.triangles = new Float32Array(heap.copyOut(first, 36 * heap.u32(count)).buffer);
    }
    parts.push(part);
  }
  return parts;
}

/** Immutable geometry, which any of its engine's bodies and worlds can share. */
export class Shape {
  #address: number;

  /** @internal */
  constructor(
    private readonly core: Core,
    address: number,
  ) {
    this.#address = address;
  }

  /** @internal */
  static addressIn(core: Core, shape: unknown, label: string): number {
    if (!(shape instanceof Shape) || shape.core !== core)
      throw new TypeError(`${label} must be a shape of this engine`);
    if (shape.#address === 0) throw new SalvoError("errorState", "the shape was released");
    return shape.#address;
  }

  /**
   * For a salvo_save_def or a salvo_load_def.
   * @internal
   */
  static listFields(core: Core, shapes: readonly Shape[]): object {
    const addresses = Uint32Array.from(shapes, (shape) => Shape.addressIn(core, shape, "each of shapes"));
    return { shapes: core.heap.copyIn(addresses), shapeCount: shapes.length };
  }

  parts(): DrawnPart[] {
    return this.core.use(() => partsOf(this.core, Shape.addressIn(this.core, this, "shape")));
  }

  /** Gives up this hold on it. Bodies and compounds keep their own. */
  release(): void {
    if (this.#address !== 0 && this.core.engine !== 0) this.core.c._salvo_shape_release(this.#address);
    this.#address = 0;
  }
}

export interface CompoundPartOptions {
  shape: Shape;
  position?: Vec3Like;
  rotation?: QuatLike;
  /** The hit zone. */
  name?: string;
  material?: string;
}

export interface HeightfieldOptions {
  /** Row by row: along +x, and then along +z. */
  heights: ArrayLike<number>;
  columns: number;
  cellSize?: number;
  /** One for each cell: 0, 255 for a hole, or n for materials[n - 1]. */
  cells?: Uint8Array;
  materials?: readonly string[];
}

function countOf(length: number, width: number, label: string): number {
  if (length % width !== 0)
    throw new RangeError(`the length of ${label}, ${length}, is no multiple of ${width}`);
  return length / width;
}

/** An engine's `shapes`, which makes them. */
export class Shapes {
  /** @internal */
  constructor(private readonly core: Core) {}

  #make(call: (core: Core, out: number) => number): Shape {
    return new Shape(
      this.core,
      this.core.fetchWord((out) => call(this.core, out)),
    );
  }

  sphere(radius: number): Shape {
    return this.#make(({ c, engine }, out) => c._salvo_shape_sphere(engine, toNumber(radius, "radius"), out));
  }

  capsule(a: Vec3Like, b: Vec3Like, radius: number): Shape {
    return this.#make((core, out) =>
      core.c._salvo_shape_capsule(
        core.engine,
        core.vector(a, "a"),
        core.vector(b, "b"),
        toNumber(radius, "radius"),
        out,
      ),
    );
  }

  /** `size` is the full extents. */
  box(size: Vec3Like): Shape {
    return this.#make((core, out) => core.c._salvo_shape_box(core.engine, core.vector(size, "size"), out));
  }

  /** Solid behind the normal. */
  plane(normal: Vec3Like): Shape {
    return this.#make((core, out) =>
      core.c._salvo_shape_plane(core.engine, core.vector(normal, "normal"), out),
    );
  }

  hull(points: readonly Vec3Like[]): Shape {
    return this.#make((core, out) =>
      core.c._salvo_shape_hull(core.engine, core.array("salvo_vec3", points, "a point"), points.length, out),
    );
  }

  /** Three numbers a vertex, and three indices from 0 a triangle, as in a three.js geometry. */
  mesh(
    vertices: ArrayLike<number>,
    indices: ArrayLike<number>,
    materials?: readonly (string | undefined)[],
  ): Shape {
    const triangleCount = countOf(indices.length, 3, "indices");
    if (materials && materials.length !== triangleCount)
      throw new RangeError(`there are ${materials.length} materials for ${triangleCount} triangles`);
    return this.#make(({ c, engine, heap }, out) =>
      c._salvo_shape_mesh_with_materials(
        engine,
        heap.copyIn(new Float32Array(vertices)),
        countOf(vertices.length, 3, "vertices"),
        heap.copyIn(new Uint32Array(indices)),
        triangleCount,
        materials ? heap.texts(materials, "a material") : 0,
        out,
      ),
    );
  }

  /** An OBJ file among the engine's files. */
  loadMesh(path: string): Shape {
    return this.#make(({ c, engine, heap }, out) =>
      c._salvo_shape_load_mesh(engine, heap.text(path, "path"), out),
    );
  }

  heightfield({ heights, cells, materials = [], ...options }: HeightfieldOptions): Shape {
    const rows = countOf(heights.length, options.columns, "heights");
    const cellCount = (rows - 1) * (options.columns - 1);
    if (cells && cells.length !== cellCount)
      throw new RangeError(`cells must have ${cellCount}, got ${cells.length}`);
    return this.#make((core, out) => {
      const def = core.def("salvo_heightfield_def", options, {
        heights: core.heap.copyIn(new Float32Array(heights)),
        rows,
        cells: cells && core.heap.copyIn(cells),
        materials: core.heap.texts(materials, "a material"),
        materialCount: materials.length,
      });
      return core.c._salvo_shape_heightfield(core.engine, def, out);
    });
  }

  compound(parts: readonly CompoundPartOptions[]): Shape {
    return this.#make((core, out) => {
      const first = core.array(
        "salvo_compound_part",
        parts.map(({ material: _, ...part }) => part),
        "a part",
      );
      const materials = core.heap.texts(
        parts.map((part) => part.material),
        "material",
      );
      return core.c._salvo_shape_compound_with_materials(core.engine, first, parts.length, materials, out);
    });
  }
}
