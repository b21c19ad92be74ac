using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Salvo.Native;

namespace Salvo.Tests
{
    /// <summary>
    /// A test framework would need a package feed. Usage, from the top of the repository:
    /// Tests PLATFORMS [LAYOUT], where the first holds each platform's save. Without a layout it only exchanges saves.
    /// </summary>
    static class Program
    {
        public static void Equal<T>(T expected, T actual)
        {
            if (!Equals(expected, actual)) throw new InvalidOperationException($"expected {expected}, got {actual}");
        }

        public static void Throws<T>(string part, Action call) where T : Exception
        {
            try { call(); }
            catch (T error) when (error.Message.Contains(part)) { return; }
            throw new InvalidOperationException($"no error with \"{part}\"");
        }

        static void CheckLayout(string path)
        {
            string[] lines = File.ReadAllLines(path);
            Equal(true, lines.Contains($"Vec3 sizeof {3 * sizeof(double)}"));
            foreach (string[] words in lines.Select(line => line.Split(' ')))
            {
                Type type = typeof(Api).Assembly.GetType("Salvo.Native." + words[0], true)!;
                long here = words[1] == "sizeof" ? Marshal.SizeOf(type) : (long)Marshal.OffsetOf(type, words[1]);
                Equal(string.Join(' ', words), $"{words[0]} {words[1]} {here}");
            }
            foreach (MethodInfo method in typeof(Api).GetMethods(BindingFlags.Static | BindingFlags.Public))
                Marshal.Prelink(method);
        }

        static void ExchangeSaves(string folder)
        {
            ulong[] hashes = File.ReadLines("tests/platforms/hashes.txt").Take(2)
                .Select(line => ulong.Parse(line.Split(' ')[1], NumberStyles.HexNumber, CultureInfo.InvariantCulture)).ToArray();
            static ulong Play(World world, int steps)
            {
                for (int i = 0; i < steps; i++) world.Step(1.0 / 60);
                return world.Hash;
            }
            using var engine = new Engine();
            engine.Load("tests/platforms/scene.lua");
            using World own = World.StartScene(engine, "exchange");
            Equal(hashes[0], Play(own, 60));
            File.WriteAllBytes(Path.Combine(folder, "dotnet.save"), own.Save());
            Equal(hashes[1], Play(own, 120));
            foreach (string save in Directory.GetFiles(folder, "*.save"))
            {
                using World world = World.Load(engine, File.ReadAllBytes(save));
                Equal((save, hashes[0]), (save, world.Hash));
                Equal((save, hashes[1]), (save, Play(world, 120)));
            }
            Console.WriteLine("dotnet: the golden hashes, and each save");
        }

        static void Main(string[] arguments)
        {
            ExchangeSaves(arguments[0]);
            if (arguments.Length < 2) return;
            CheckLayout(arguments[1]);
            MethodInfo[] tests = typeof(Cases).GetMethods(BindingFlags.Static | BindingFlags.Public);
            foreach (MethodInfo test in tests) test.Invoke(null, null);
            Console.WriteLine($"dotnet: the layout, and {tests.Length} tests");
        }
    }
}
