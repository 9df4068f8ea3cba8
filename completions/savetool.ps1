# Completion for savetool, which answers from its own command tree.
Register-ArgumentCompleter -Native -CommandName savetool, savetool.exe -ScriptBlock {
    param($typed, $command, $cursor)
    $elements = @($command.CommandElements | Where-Object { $_.Extent.StartOffset -lt $cursor })
    # savetool reads the line as a POSIX shell would. No word is expanded or run.
    $words = @($elements | ForEach-Object {
        $isText = $_ -is [System.Management.Automation.Language.StringConstantExpressionAst]
        if ($isText) { $_.Value } else { $_.Extent.Text }
    })
    if ($elements[-1].Extent.EndOffset -lt $cursor) { $words += '' }
    $line = ($words | ForEach-Object { "'" + $_.Replace("'", "'\''") + "'" }) -join ' '
    $encoding = [Console]::OutputEncoding
    try {
        [Console]::OutputEncoding = New-Object System.Text.UTF8Encoding
        $lines = @(& $words[0] __complete powershell $line 2>$null)
    } finally {
        [Console]::OutputEncoding = $encoding
    }
    # Given nothing, PowerShell offers files.
    $lines | Select-Object -Skip 1 | ForEach-Object {
        $word, $help = $_.Split("`t")
        $text = $word
        if ($word -notmatch '^[\w./\\:=-]+$') {
            $escaped = [System.Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word)
            $text = "'$escaped'"
        }
        New-Object System.Management.Automation.CompletionResult $text, $word, 'ParameterValue', "$word $help"
    }
}
