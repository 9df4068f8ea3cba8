// Each call of the C# package, from several threads. usage: Checks CALLS
using System;
using System.Collections.Generic;
using System.Text;
using System.Threading.Tasks;
using LibSave;

public static class Checks
{
    const string Name = "Zoë-セーブ-😀";
    static readonly byte[] Old = Bytes("{\"v\":1,\"id\":76561198012345677,\"name\":\"" + Name + "\"}");

    static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text);

    static void Expect(SaveResult result, SaveStatus status, string part)
    {
        string seen = result.Report + (result.Bytes == null ? "" : Encoding.UTF8.GetString(result.Bytes));
        if (result.Status != status || !seen.Contains(part))
            throw new Exception($"wanted {status} and {part}, but got {result.Status} and {seen}");
    }

    static WeakReference UseAndDropStep(SaveProject project)
    {
        string added = ",\"pet\":\"" + Name + "\"}";
        Func<string, string> step = old => { GC.Collect(); return old.TrimEnd('}') + added; };
        using (SaveProject later = project.WithStep("root", 2, 3, step))
            Expect(later.Migrate(Old), SaveStatus.Yes, "\"gold\":5" + added);
        return new WeakReference(step);
    }

    static void CheckExceptions(SaveProject project, byte[] file)
    {
        Expect(project.WithStep("root", 2, 3, old => { throw new FormatException("no tea"); }).Migrate(Old),
            SaveStatus.No, "FormatException: no tea");
        try
        {
            SaveProject.Parse(file);
            throw new Exception("a project without its script was read");
        }
        catch (SaveException exception)
        {
            Expect(exception.Result, SaveStatus.Error, "steps/a.lua: no such file");
        }
    }

    public static void Main(string[] arguments)
    {
        byte[] file = Bytes(@"{""root"":{""versionPath"":""v"",""version"":2,""steps"":[{""from"":1,""to"":2,""lua"":""steps/a.lua""}]}}");
        var scripts = new Dictionary<string, byte[]> { { "steps/a.lua", Bytes("function migrate(p) p.gold = 5 end") } };
        SaveProject project = SaveProject.Parse(file, scripts);
        Expect(project.Validate(Old), SaveStatus.Yes, "needs-migration");
        Expect(project.Validate(new byte[0]), SaveStatus.No, "\"valid\":false");
        Expect(project.Diff(Old, project.Migrate(Old).OrThrow().Bytes), SaveStatus.No, "gold");
        Expect(project.Set(Old, "name", SaveProject.Quote("a\"\\\0é")), SaveStatus.Yes, "\\u0022\\u005c\\u0000é");
        Expect(project.Get(Old, "nothing"), SaveStatus.Error, "not-found");
        Expect(project.Redact(Old, "{\"private\":[\"name\"]}"), SaveStatus.Yes, "steam-id");
        Expect(project.WithStep("root", 2, 3, old => old.Replace("677", "680")).Migrate(Old, "{\"to\":{\"root\":2}}"),
            SaveStatus.Yes, "76561198012345677");
        Expect(project.WithStep("root", 2, 3, old => "{\"v\":2}").Migrate(Old), SaveStatus.No, "data-loss");
        Expect(project.WithStep("root", 2, 3, old => "{\"v\":2}", "**").Migrate(Old), SaveStatus.Yes, "{\"v\":3}");
        // Under Wine 8, any .NET 8 program may crash on the exception after one that it caught.
        if (Environment.GetEnvironmentVariable("WINEPREFIX") == null)
            CheckExceptions(project, file);

        // On a thread of its own, since Mono takes old values on a stack for references.
        WeakReference step = null;
        var thread = new System.Threading.Thread(() => step = UseAndDropStep(project));
        thread.Start();
        thread.Join();
        GC.Collect();
        if (step.IsAlive)
            throw new Exception("a step outlived its project");

        Parallel.For(0, int.Parse(arguments[0]), call =>
            Expect(call % 10 == 0 ? project.Migrate(Old) : project.Get(Old, "id"), SaveStatus.Yes, "76561198012345677"));
        Console.WriteLine("passed");
    }
}
