# Reads a JSON list of scripts on stdin and prints what PowerShell's parser finds in each.
# Nothing is executed and nothing is judged here: powershell_rules.py does the judging.
using namespace System.Management.Automation.Language
$ErrorActionPreference = 'Stop'

$aliases = @{ sort = 'Sort-Object'; ls = 'Get-ChildItem'; cat = 'Get-Content'; gwmi = 'Get-WmiObject' }
foreach ($alias in Get-Alias) { $aliases[$alias.Name] = $alias.Definition }

# Inside a try block that has a catch, or in a function that is only called from such places.
function Test-Guarded($node, $seen = @()) {
    for (; $node.Parent; $node = $node.Parent) {
        $outer = $node.Parent
        if ($outer -is [FunctionDefinitionAst]) {
            if ($outer -in $seen) { return $true }
            $calls = $root.FindAll({ $args[0] -is [CommandAst] }, $true).Where{
                $_.GetCommandName() -eq $outer.Name
            }
            return $calls -and -not $calls.Where{ -not (Test-Guarded $_ ($seen + $outer)) }
        }
        if ($outer -is [TryStatementAst] -and $outer.Body -eq $node -and $outer.CatchClauses) {
            return $true
        }
    }
    $false
}

function New-Fact($kind, $name, $node, $more = @{}) {
    $more + @{
        kind = $kind; name = "$name"; line = $node.Extent.StartLineNumber
        guarded = $node -is [Ast] -and (Test-Guarded $node)
    }
}

# The full name; 'enum' for any enumeration, and the element type for an array.
function Get-TypeName($written) {
    $type = $written.GetReflectionType()
    while ($type.IsArray) { $type = $type.GetElementType() }
    if ($written.Name -in 'ordered', 'pscustomobject' -or -not $type) { $written.Name }
    elseif ($type.IsEnum) { 'enum' }
    else { $type.FullName }
}

function Get-SplattedKeys($variable) {
    $name = '$' + $variable.VariablePath.UserPath
    foreach ($assignment in $root.FindAll({ $args[0] -is [AssignmentStatementAst] }, $true)) {
        $left = $assignment.Left
        if ("$left" -eq $name) { $assignment.Right.Expression.KeyValuePairs.Item1.Value }
        elseif ("$($left.Expression)" -eq $name) { $left.Member.Value }
        elseif ("$($left.Target)" -eq $name) { $left.Index.Value }
    }
}

function Get-CommandFact($node) {
    $name = $node.GetCommandName() -replace '^.*\\'
    if ($aliases[$name]) { $name = $aliases[$name] }
    $rest = @($node.CommandElements | Select-Object -Skip 1)
    $parameters = foreach ($element in $rest) {
        if ($element -is [CommandParameterAst]) { $element.ParameterName }
        elseif ($element.Splatted) { Get-SplattedKeys $element }
    }
    New-Fact 'command' $name $node @{
        parameters = @($parameters | Where-Object { $_ })
        arguments = @($rest.Where{ $_ -isnot [CommandParameterAst] }.ForEach{ "$_".Trim('''"') })
    }
}

function Get-CallFact($node) {
    if ($node.Expression -isnot [TypeExpressionAst]) { return New-Fact 'method' $node.Member $node }
    New-Fact 'static call' (Get-TypeName $node.Expression.TypeName) $node
    if ("$($node.Member)" -eq 'Replace' -and $node.Arguments.Where{ $_ -is [ScriptBlockExpressionAst] }) {
        New-Fact 'callback' 'Replace' $node
    }
}

# These two loop inside one call, because a function call for each node or token is slow.
function Get-NodeFacts($nodes) {
    foreach ($node in $nodes) {
        if ($node -is [VariableExpressionAst]) {
            @{ kind = 'variable'; name = $node.VariablePath.UserPath; line = $node.Extent.StartLineNumber }
        }
        elseif ($node -is [CommandAst]) { Get-CommandFact $node }
        elseif ($node -is [InvokeMemberExpressionAst]) { Get-CallFact $node }
        elseif ($node -is [ConvertExpressionAst]) {
            New-Fact 'cast' (Get-TypeName $node.Type.TypeName) $node
        }
        elseif ($node -is [AssignmentStatementAst] -and $node.Left.Static) {
            New-Fact 'static assignment' $node.Left $node
        }
        elseif ($node -is [TypeDefinitionAst]) { New-Fact 'class' $node.Name $node }
        elseif ($node -is [TernaryExpressionAst]) { New-Fact 'syntax' 'Ternary' $node }
        elseif ($node -is [PipelineAst] -and $node.Background) { New-Fact 'syntax' 'Background' $node }
        elseif ($node -is [BinaryExpressionAst] -and "$($node.Operator)" -like '?replace' -and
            $node.Right.Elements.Where{ $_ -is [ScriptBlockExpressionAst] }) {
            New-Fact 'syntax' 'ReplaceWithScriptBlock' $node
        }
    }
}

function Get-TokenFacts($tokens) {
    foreach ($token in $tokens) {
        $place = $token.Extent
        @{ kind = 'token'; name = "$($token.Kind)"; text = $token.Text; line = $place.StartLineNumber }
        if ($token.Kind -eq 'Pipe' -and $place.StartScriptPosition.Line -match '^\s*\|') {
            New-Fact 'leading pipe' '|' $token
        }
        if ($token.NestedTokens) { Get-TokenFacts $token.NestedTokens }
    }
}

# The functions above read $root, the tree of the script in hand.
$scripts = foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $tokens = $errors = $null
    $root = [Parser]::ParseInput($text, [ref]$tokens, [ref]$errors)
    , @(
        foreach ($problem in $errors) { New-Fact 'error' $problem.ErrorId $problem }
        Get-TokenFacts $tokens
        Get-NodeFacts $root.FindAll({ $true }, $true)
    )
}
$safeTypes = [string], [datetime], [timespan], [hashtable], [object[]], [regex], [xml]
@{
    scripts = $scripts
    built_in = (Get-Command -Module Microsoft.PowerShell.* -CommandType Cmdlet).Name
    safe_methods = @($safeTypes.ForEach{ $_.GetMethods().Where{ -not $_.IsStatic }.Name })
} | ConvertTo-Json -Depth 5 -Compress
