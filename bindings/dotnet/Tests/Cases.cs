using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Reflection;
using Salvo.Native;
using static Salvo.Tests.Program;

namespace Salvo.Tests
{
    static class Cases
    {
        const string Arsenal = @"local salvo = require 'salvo'
            salvo.projectile 'bolt' { startSpeed = 10, maxLifeTime = 2, collisionRadius = 0,
              components = { salvo.ImpactDamage { damage = 5, partMultipliers = { ['tête'] = 3 } } } }
            salvo.weapon 'bow' { fireRate = 10, continuousFire = true,
              launchers = { salvo.Launcher { projectilePrefab = 'bolt' } } }";

        static readonly Vec3 Ahead = new Vec3(0, 0, -1);

        static Engine Armed(EngineOptions? options = null)
        {
            var engine = new Engine(options);
            engine.LoadString(Arsenal, "arsenal.lua");
            return engine;
        }

        static ulong AddFigure(World world, double health)
        {
            using Shape ball = Shape.Sphere(world.Engine, 1);
            using Shape figure = Shape.Compound(world.Engine, new[] { ball.AsPart("tête", new Vec3(0, 9, 0)) });
            BodyDef def = BodyDef.Default;
            (def.Position, def.Health, def.Team) = (new Vec3(0, 0, -6), health, world.Engine.Name("red"));
            ulong id = world.AddTarget(figure, def);
            world.Pose(id, new[] { Vector3.Zero }, new[] { Quaternion.Identity }, teleport: true);
            return id;
        }

        public static void AShotHitsAPosedPart()
        {
            using Engine engine = Armed();
            using var world = new World(engine);
            ulong figure = AddFigure(world, 100);
            world.Launch(engine.FindPrefab("bolt"), default, Ahead);
            world.Step(1);
            Event damage = world.Events.ToArray().Single(happening => happening.Type == EventType.Damage);
            Equal((figure, 15.0, true, false), (damage.Body, damage.Amount, damage.Part.Is("tête"), damage.Part.Is("tete")));
            Equal(0.5, Math.Round(damage.Time, 4));
            Equal((85.0, "red"), (world.ReadBody(figure).Health, world.ReadBody(figure).Team.ToString()));
        }

        public static void ItDrawsWithinTheStep()
        {
            using Engine engine = Armed();
            using var world = new World(engine);
            world.Launch(engine.FindPrefab("bolt"), default, Ahead);
            world.Launch(engine.FindPrefab("bolt"), default, Ahead);
            world.Step(1);
            var positions = new Vector3[2];
            Equal(2, world.Draw(positions, alpha: 0.25));
            Equal(new Vector3(0, 0, -2.5f), positions[1]);
            Throws<SalvoException>("capacity", () => world.Draw(positions, new Quaternion[1]));
        }

        public static void ASteadyFrameMakesNoGarbage()
        {
            using Engine engine = Armed();
            using var world = new World(engine, physics: (in HostSweep sweep, ref HostHit hit) => false);
            using var snapshot = new Snapshot(world);
            ulong figure = AddFigure(world, 0);
            Weapon bow = world.AddWeapon("bow");
            var (positions, origin, turns) = (new Vector3[100], new Vector3[1], new[] { Quaternion.Identity });
            bow.Equip();
            bow.Trigger(true);
            long before = 0;
            int headshots = 0;
            for (int frame = 0; frame < 600; frame++)
            {
                if (frame == 60) before = GC.GetAllocatedBytesForCurrentThread();
                world.MoveTo(figure, new Vec3(0, 0, -6), Quaternion.Identity);
                world.Pose(figure, origin, turns);
                bow.SetEye(default, Ahead);
                world.Step(1.0 / 60);
                snapshot.Take();
                foreach (ref readonly Event happening in world.Events)
                    if (happening.Type == EventType.Damage && happening.Part.Is("tête")) headshots++;
                world.Draw(positions);
                bow.Read();
            }
            Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
            // Ten a second, less those of the last half second, which are still on their way.
            Equal(true, headshots is 95 or 96);
        }

        public static void ASnapshotPutsTheWorldBack()
        {
            using Engine engine = Armed();
            using var world = new World(engine);
            world.Set(0, "data.score", long.MaxValue);
            using var before = new Snapshot(world);
            world.Set(0, "data.score", new Dictionary<string, object?> { ["by"] = "me" });
            using var after = new Snapshot(world);
            Equal(true, before.Diff(after)!.Contains("score"));
            Equal("me", world.Get(0, "data.score.by"));
            before.Restore();
            Equal(long.MaxValue, world.Get(0, "data.score"));
            ulong figure = AddFigure(world, 100);
            world.Call(figure, "damage", 30);
            Equal(70.0, world.ReadBody(figure).Health);
        }

        public static void ErrorsCarrySalvosMessage()
        {
            Engine engine = Armed();
            var world = new World(engine);
            Throws<SalvoException>("bad.lua:2:", () => engine.LoadString("\nerror 'no'", "bad.lua"));
            Throws<SalvoException>("bolt", () => engine.FindPrefab("blot"));
            Throws<SalvoException>("not a Salvo save", () => World.Load(engine, new byte[99]));
            engine.Dispose();
            Throws<ObjectDisposedException>("World", () => world.Step(1));
            world.Dispose();
        }

        public static void CallbacksMayThrow()
        {
            using Engine engine = Armed(new EngineOptions { Log = (_, text) => throw new FormatException(text) });
            engine.Register("twice", arguments => arguments[0] is long n ? $"{2 * n}" : throw new FormatException("no number"));
            GC.Collect();
            Throws<FormatException>("42", () => engine.LoadString("print(require 'salvo'.host.twice(21))", "a.lua"));
            Throws<SalvoException>("b.lua:1: salvo.host.twice: no number", () => engine.LoadString("require 'salvo'.host.twice('x')", "b.lua"));
        }

        public static void TheHostsPhysicsStopsAShot()
        {
            using Engine engine = Armed();
            using var world = new World(engine, physics: (in HostSweep sweep, ref HostHit hit) =>
            {
                hit.Fraction = (-4 - sweep.Origin.Z) / sweep.Translation.Z;
                (hit.Point, hit.Normal, hit.UserId) = (new Vec3(0, 0, -4), new Vec3(0, 0, 1), 7);
                return hit.Fraction is >= 0 and <= 1;
            });
            world.Launch(engine.FindPrefab("bolt"), default, Ahead);
            world.Step(1);
            Event collision = world.Events.ToArray().Single(happening => happening.Type == EventType.Collision);
            Equal((7UL, 0.4), (collision.BodyUserId, Math.Round(collision.Time, 4)));
        }

        sealed class Pack : IFiles
        {
            public string Speed { get; set; } = "3";

            public byte[]? Read(string path) => path != "pack/é.lua" ? null
                : System.Text.Encoding.UTF8.GetBytes($"require 'salvo'.projectile 'dart' {{ startSpeed = {Speed} }}");

            public IReadOnlyList<string> List(string folder) => folder == "pack" ? new[] { "é.lua" } : Array.Empty<string>();
        }

        public static void PackedScriptsLoadAndReload()
        {
            var pack = new Pack();
            using var engine = new Engine(new EngineOptions { Files = pack });
            engine.Load("pack");
            pack.Speed = "8";
            Equal(1, engine.Reload());
            Equal(8.0, engine.GetDefinition("projectile", "dart", "startSpeed"));
            pack.Speed = "-1";
            Throws<SalvoException>("é.lua:1:", () => engine.Reload());
            Equal(0, engine.Reload());
        }

        public static void WhatCCallsIsStaticAndMarkedForAheadOfTimeCompilers()
        {
            Type callbacks = typeof(Engine).Assembly.GetType("Salvo.Callbacks", true)!;
            int marked = callbacks.GetMethods(BindingFlags.Static | BindingFlags.NonPublic).Count(method =>
                method.CustomAttributes.Any(mark => mark.AttributeType.Name == "MonoPInvokeCallbackAttribute"));
            Equal(callbacks.GetFields(BindingFlags.Static | BindingFlags.Public).Length, marked);
        }
    }
}
