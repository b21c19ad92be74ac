---Records of shots, and fingerprints of scripts.

---@type tools.Block[]
return {
  { aliases = { { "RecordOutcome", '"new"|"confirmed"|"corrected"|"duplicate"' } } },
  {
    class = "World", part = "replication",
    { ":replicate(options: ReplicateOptions)", "Makes it a server or a client." },
    { "cosmetic: boolean", "Damage is reported, and changes no target's health.", writable = true },
    { ":launchShot(prefab: string|Definition, options?: ShotOptions): Projectile?, (string|boolean)?",
      "A launch that has a record. A client launches only what it predicts, and otherwise gives nil." },
    { ":takeRecords(): string[]", "A server's records since the last call, in order." },
    { ":receiveRecord(record: string): RecordOutcome", "Gives a client one of them." },
    { ":readRecord(record: string): Shot", "What a record holds. It changes nothing, and needs no role." },
    { ":shotCount(shooter: integer): integer",
      "The number of the last shot of the owner with that `userId`." },
    { ":skipShots(shooter: integer, count: integer)",
      "Raises a server's count to a client's, by up to 1,000. It never lowers it." },
  },
  {
    class = "ReplicateOptions",
    { 'role: "server"|"client"' },
    { "predicts?: integer[]", "The `userId` of each shooter whose shots a client fires at once [none]." },
    { "timeout?: number", "Seconds after which a prediction with no record is cancelled, up to 60 [1]." },
    { "tolerance?: number", "How far apart a prediction and its record may be after 100 m [0.05]." },
  },
  {
    class = "ShotOptions: LaunchOptions",
    { "predicted?: boolean", "The owner's client launches it too. Give it on both sides [false]." },
  },
  {
    class = "Shot",
    { "shooter: integer", "The owner's `userId`, or 0." },
    { "number: integer",
      "From 1, among the shooter's if it is `predicted`, and else among all that are not." },
    { "predicted: boolean", "True of every shot of a weapon that has an owner." },
    { "time: number", "When it left, by the server's clock, less its `rewind`." },
    { "seed: integer" },
    { "weapon?: string" },
    { "mode?: integer", "Nil for `launchShot`." },
    { "announces?: boolean", "It raises a `fire` event." },
    { "volleys: table[]", "One for each launcher, with [the fields of the format](records.md#the-format)." },
  },
  {
    class = "salvo", part = "replication",
    { "fingerprint(): string", "The version, and the name and hash of each loaded script." },
    { "compareFingerprint(other: string): string?",
      "A line for each file that differs from this engine's, or nil." },
  },
}
