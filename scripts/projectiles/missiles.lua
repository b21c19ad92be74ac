local salvo = require "salvo"

local function smokeTrail(seconds, width)
  return {
    name = "smoke",
    offset = { 0, 0, -0.3 },
    components = { salvo.DetachOnDestroy { linger = seconds } },
    view = { color = { 0.75, 0.75, 0.75 }, size = width, trail = seconds },
  }
end

salvo.projectile "rocket" {
  doc = "Speeds up in a straight line, and leaves a trail that outlasts it.",
  startSpeed = 20,
  maxLifeTime = 6,
  collisionRadius = 0.1,
  explosionPrefab = "blast",
  components = {
    salvo.ThrustMovement { acceleration = 60, maxSpeed = 70 },
    salvo.DamagingExplosion { damage = 100, pushImpulse = 400, explosionRadius = 5, falloff = "linear" },
  },
  children = { smokeTrail(1.5, 0.25) },
  view = { color = { 1, 0.5, 0.2 }, size = 0.15, trail = 0.15, model = "rocket" },
}

salvo.projectile "seeker" {
  doc = "Finds an enemy ahead, heads it off, and bursts as it passes.",
  startSpeed = 35,
  maxLifeTime = 8,
  collisionRadius = 0.08,
  explosionPrefab = "smallBlast",
  components = {
    salvo.HomingMovement { angularTrackingSpeed = 160, guidance = "lead" },
    salvo.EnemySeeker { radius = 60, maxAngle = 60 },
    salvo.ProximityFuse { trackingRadius = 1.5, armingDelay = 0.15 },
    salvo.DamagingExplosion { damage = 60, pushImpulse = 200, explosionRadius = 3, friendlyFire = false },
  },
  children = { smokeTrail(1, 0.16) },
  view = { color = { 0.4, 1, 0.6 }, size = 0.11, trail = 0.25, model = "rocket" },
}

salvo.projectile "swarmMissile" {
  doc = "Tumbles out of the tube, lights its motor and homes, and falls when the fuel ends.",
  startSpeed = 15,
  collisionRadius = 0.05,
  explosionPrefab = "smallBlast",
  components = {
    salvo.TumblingMovement { launchTumbleAngle = 20, launchSpeed = 6, tumbleTime = 0.2 },
    salvo.HomingMovement { activationDelay = 0.4, angularTrackingSpeed = 240, speed = 45, acceleration = 80 },
    salvo.GravityMovement { activationDelay = 3.5 },
    salvo.EnemySeeker { delay = 0.4, radius = 70, maxAngle = 75 },
    salvo.DamagingExplosion { damage = 25, pushImpulse = 100, explosionRadius = 2, friendlyFire = false },
  },
  children = { smokeTrail(0.8, 0.09) },
  view = { color = { 1, 0.4, 0.7 }, size = 0.06, trail = 0.3, model = "rocket" },
}
