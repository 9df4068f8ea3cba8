// Brings a ZOA save's crafting section up to date at load. Version 1 has one recipe, and version 2 a list.
//   usage: Crafting PROJECT_FILE SAVE          migrates with the project file's step
//          Crafting - SAVE                     migrates with the step below
// It prints the migrated save, and writes the trace beside the old one, for savetool replay.
using System;
using System.IO;
using System.Text.RegularExpressions;
using LibSave;

public static class Crafting
{
    // A Unity game would use JsonUtility here. libsave refuses a step that loses a member or a digit.
    static string ListTheRecipe(string payload) =>
        Regex.Replace(payload, @"""unlockedRecipeId"":(""(?:\\.|[^""\\])*""|null)", match =>
        {
            string recipe = match.Groups[1].Value;
            return "\"unlockedRecipeIds\":[" + (recipe == "null" || recipe == "\"\"" ? "" : recipe) + "]";
        });

    public static int Main(string[] arguments)
    {
        using (SaveProject project = arguments[0] == "-"
            ? new SaveProject().WithStep("com.zoa.crafting", 1, 2, ListTheRecipe)
            : SaveProject.Load(arguments[0]))
        {
            SaveResult result = project.Migrate(File.ReadAllBytes(arguments[1]));
            if (result.Status != SaveStatus.Yes)
            {
                Console.Error.WriteLine(result.Report);
                return (int)result.Status;
            }
            File.WriteAllBytes(Path.ChangeExtension(arguments[1], ".trace.json"), result.Trace);
            using (Stream output = Console.OpenStandardOutput())
                output.Write(result.Bytes, 0, result.Bytes.Length);
            return 0;
        }
    }
}
