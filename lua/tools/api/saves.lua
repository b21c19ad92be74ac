---Snapshots and saves.

---@type tools.Block[]
return {
  {
    class = "World", part = "saves",
    { ":snapshot(reuse?: Snapshot): Snapshot",
      "Its whole state. Giving an old one reuses that one's memory." },
    { ":restore(snapshot: Snapshot)", "Goes back, or forward, to any of its snapshots." },
    { ":syncTest(ticks: integer)",
      "Each step first replays this many, and raises if they differ. 0 stops, after a last check." },
    { ":save(options?: SaveOptions): string", "The same state, as bytes for any machine." },
  },
  {
    class = "salvo", part = "saves",
    { "loadWorld(save: string, options?: LoadOptions): World", "A new world, with the same ids." },
  },
  {
    class = "SaveOptions",
    { "shapes?: Shape[]", "Shapes to name instead of storing, such as the level." },
  },
  {
    class = "LoadOptions",
    { "shapes?: Shape[]", "Those that the save only names, in any order." },
    { "tracker?(world: World, center: Vec3, radius: number): Body[]", "As in `newWorld` [the scene's]." },
    { "onError?(err: Error)", "As in `newWorld` [the scene's]." },
  },
  {
    class = "Snapshot",
    { "time: number", "The world's, when it was taken." },
    { "world: World" },
    { ":hash(): integer", "Covers the scripts' state too, which `world:hash()` does not." },
    { ":diff(other: Snapshot): string?", "Names the first object and field that differ, or gives nil." },
  },
}
