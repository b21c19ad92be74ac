using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Salvo.Native;
using ValueType = Salvo.Native.ValueType;

namespace Salvo
{
    /// <summary>A projectile, body or weapon among the values of Get, Set, Call and host functions.</summary>
    public readonly struct ObjectId
    {
        public ObjectId(ulong id) => Id = id;

        public ulong Id { get; }
    }

    /// <summary>Boxed values to Salvo's and back. It owns the strings that it has given.</summary>
    internal sealed unsafe class Values : IDisposable
    {
        readonly List<IntPtr> blocks = new List<IntPtr>();

        public Text Keep(string? text)
        {
            IntPtr block = Marshal.StringToCoTaskMemUTF8(text);
            blocks.Add(block);
            return new Text(block);
        }

        public Value From(object? given) => given switch
        {
            null => default,
            bool flag => new Value { Type = ValueType.Boolean, As = { Boolean = flag } },
            int number => From((long)number),
            long number => new Value { Type = ValueType.Integer, As = { Integer = number } },
            float number => From((double)number),
            double number => new Value { Type = ValueType.Number, As = { Number = number } },
            string text => new Value { Type = ValueType.String, As = { String = Keep(text) } },
            Vec3 vector => new Value { Type = ValueType.Vector, As = { Vector = vector } },
            Quat rotation => new Value { Type = ValueType.Rotation, As = { Rotation = rotation } },
            ObjectId id => new Value { Type = ValueType.Object, As = { Object = id.Id } },
            IReadOnlyDictionary<string, object?> table => FromTable(table),
            _ => throw new ArgumentException($"Salvo has no value for a {given.GetType()}"),
        };

        Value FromTable(IReadOnlyDictionary<string, object?> table)
        {
            IntPtr block = Marshal.AllocCoTaskMem(table.Count * sizeof(Entry));
            blocks.Add(block);
            var entries = new ValueAsEntries { Items = (Entry*)block };
            foreach (var pair in table)
                entries.Items[entries.Count++] = new Entry { Key = Keep(pair.Key), Value = From(pair.Value) };
            return new Value { Type = ValueType.Entries, As = { Entries = entries } };
        }

        /// <summary>A table reads as its length, as in C.</summary>
        public static object? To(in Value value) => value.Type switch
        {
            ValueType.Boolean => (bool)value.As.Boolean,
            ValueType.Integer => value.As.Integer,
            ValueType.Number or ValueType.Table => value.As.Number,
            ValueType.String => value.As.String.ToString(),
            ValueType.Vector => value.As.Vector,
            ValueType.Rotation => value.As.Rotation,
            ValueType.Object => new ObjectId(value.As.Object),
            _ => null,
        };

        public void Dispose()
        {
            foreach (IntPtr block in blocks) Marshal.FreeCoTaskMem(block);
            blocks.Clear();
        }
    }
}
