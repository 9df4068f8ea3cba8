// The functions of save/c_api.h.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace LibSave
{
    internal sealed class NativeHandle : SafeHandle
    {
        public NativeHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.save_free(handle);
            return true;
        }
    }

    // IL2CPP knows this attribute by its name, so the package needs no reference to Unity.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    internal static class Native
    {
        const string Library = "save";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        // This encoding throws on invalid Unicode, which the default one would silently replace.
        public static readonly Encoding Utf8 = new UTF8Encoding(false, true);

        [UnmanagedFunctionPointer(Cdecl)]
        public delegate int Step(IntPtr user, IntPtr payload, UIntPtr size, IntPtr output);
        [UnmanagedFunctionPointer(Cdecl)]
        public delegate void Release(IntPtr user);

        public static byte[] Text(string text)
        {
            if (text != null && text.IndexOf('\0') >= 0)
                throw new ArgumentException("The text holds a zero character. Write it as \\u0000.");
            return text == null ? null : Utf8.GetBytes(text + "\0");
        }

        public static UIntPtr Size(byte[] bytes) =>
            (UIntPtr)(bytes ?? throw new ArgumentNullException(nameof(bytes))).Length;

        public static byte[] Copy(IntPtr data, UIntPtr size)
        {
            if (data == IntPtr.Zero)
                return null;
            var bytes = new byte[checked((int)size.ToUInt64())];
            Marshal.Copy(data, bytes, 0, bytes.Length);
            return bytes;
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void save_free(IntPtr handle);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int save_result_status(NativeHandle result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr save_result_report(NativeHandle result, out UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr save_result_bytes(NativeHandle result, out UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr save_result_trace(NativeHandle result, out UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_project_load(byte[] path, out NativeHandle project);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_project_parse(
            UIntPtr count, IntPtr[] names, IntPtr[] contents, UIntPtr[] sizes, out NativeHandle project);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void save_output_write(IntPtr output, byte[] bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_project_with_step(
            NativeHandle from, byte[] json, Step step, IntPtr user, Release release, out NativeHandle project);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_migrate(NativeHandle project, byte[] save, UIntPtr size, byte[] options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_validate(NativeHandle project, byte[] save, UIntPtr size, byte[] options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_diff(
            NativeHandle project, byte[] before, UIntPtr beforeSize, byte[] after, UIntPtr afterSize, byte[] options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_get(
            NativeHandle project, byte[] save, UIntPtr size, byte[] path, byte[] options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_set(
            NativeHandle project, byte[] save, UIntPtr size, byte[] path, byte[] json, byte[] options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern NativeHandle save_redact(NativeHandle project, byte[] save, UIntPtr size, byte[] options);
    }
}
