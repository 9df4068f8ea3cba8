using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace LibSave
{
    /// <summary>
    /// The steps and rules of a project file. It never changes, so any number of threads may use it.
    /// Each `options` is a JSON object, as docs/reference/c-api.md describes.
    /// </summary>
    public sealed class SaveProject : IDisposable
    {
        static readonly Native.Step StepThunk = CallStep;
        static readonly Native.Release ReleaseThunk = ReleaseStep;

        readonly NativeHandle project;

        /// <summary>Creates a project that has only the built-in steps.</summary>
        public SaveProject()
        {
            project = new NativeHandle();
        }

        SaveProject(NativeHandle result, NativeHandle made)
        {
            project = made;
            new SaveResult(result).OrThrow();
        }

        /// <summary>Reads a project file, with the scripts and schemas that it names.</summary>
        public static SaveProject Load(string path) =>
            new SaveProject(Native.save_project_load(Native.Text(path), out var made), made);

        /// <summary>
        /// Reads a project from memory. `files` has the scripts and schemas, by the paths that it gives.
        /// </summary>
        public static SaveProject Parse(byte[] projectFile, IReadOnlyDictionary<string, byte[]> files = null)
        {
            var all = new[] { new KeyValuePair<string, byte[]>("savetool.json", projectFile) }
                .Concat(files ?? new Dictionary<string, byte[]>()).ToArray();
            var pins = new List<GCHandle>();
            Func<byte[], IntPtr> pin = bytes =>
            {
                pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
                return pins.Last().AddrOfPinnedObject();
            };
            try
            {
                var result = Native.save_project_parse(
                    (UIntPtr)all.Length,
                    all.Select(file => pin(Native.Text(file.Key))).ToArray(),
                    all.Select(file => pin(file.Value)).ToArray(),
                    all.Select(file => Native.Size(file.Value)).ToArray(),
                    out var made);
                return new SaveProject(result, made);
            }
            finally
            {
                pins.ForEach(each => each.Free());
            }
        }

        /// <summary>
        /// Returns a copy of the project with one more step. `step` maps a payload's old text to its new
        /// text, and fails the migration if it throws. `drops` lists the paths that it may remove.
        /// </summary>
        public SaveProject WithStep(string package, int from, int to, Func<string, string> step, params string[] drops)
        {
            byte[] json = Native.Text(FormattableString.Invariant(
                $"{{\"package\":{Quote(package)},\"from\":{from},\"to\":{to},\"drops\":[{string.Join(",", drops.Select(Quote))}]}}"));
            IntPtr user = GCHandle.ToIntPtr(GCHandle.Alloc(step ?? throw new ArgumentNullException(nameof(step))));
            return new SaveProject(
                Native.save_project_with_step(project, json, StepThunk, user, ReleaseThunk, out var made), made);
        }

        public SaveResult Migrate(byte[] save, string options = null) =>
            new SaveResult(Native.save_migrate(project, save, Native.Size(save), Native.Text(options)));

        public SaveResult Validate(byte[] save, string options = null) =>
            new SaveResult(Native.save_validate(project, save, Native.Size(save), Native.Text(options)));

        public SaveResult Diff(byte[] before, byte[] after, string options = null) =>
            new SaveResult(Native.save_diff(
                project, before, Native.Size(before), after, Native.Size(after), Native.Text(options)));

        public SaveResult Get(byte[] save, string path, string options = null) =>
            new SaveResult(Native.save_get(project, save, Native.Size(save), Native.Text(path), Native.Text(options)));

        public SaveResult Set(byte[] save, string path, string json, string options = null) =>
            new SaveResult(Native.save_set(
                project, save, Native.Size(save), Native.Text(path), Native.Text(json), Native.Text(options)));

        public SaveResult Redact(byte[] save, string options = null) =>
            new SaveResult(Native.save_redact(project, save, Native.Size(save), Native.Text(options)));

        /// <summary>The text as a JSON string, for Set and for options.</summary>
        public static string Quote(string text) =>
            "\"" + string.Concat(text.Select(c =>
                c < ' ' || c == '"' || c == '\\' ? "\\u" + ((int)c).ToString("x4") : c.ToString())) + "\"";

        public void Dispose() => project.Dispose();

        [MonoPInvokeCallback(typeof(Native.Step))]
        static int CallStep(IntPtr user, IntPtr payload, UIntPtr size, IntPtr output)
        {
            byte[] answer;
            int status = 0;
            try
            {
                var step = (Func<string, string>)GCHandle.FromIntPtr(user).Target;
                answer = Native.Utf8.GetBytes(step(Native.Utf8.GetString(Native.Copy(payload, size))));
            }
            catch (Exception exception)
            {
                answer = System.Text.Encoding.UTF8.GetBytes(exception.GetType().Name + ": " + exception.Message);
                status = 1;
            }
            Native.save_output_write(output, answer, Native.Size(answer));
            return status;
        }

        [MonoPInvokeCallback(typeof(Native.Release))]
        static void ReleaseStep(IntPtr user) => GCHandle.FromIntPtr(user).Free();
    }
}
