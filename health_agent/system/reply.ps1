# Runs one block and prints its outcome as one marked line of ASCII JSON.
# ASCII, because under Constrained Language Mode the output is in the OEM code page.
$ProgressPreference = 'SilentlyContinue'
$WarningPreference = 'SilentlyContinue'
$ErrorActionPreference = 'Stop'
function Send-Reply($key, $block) {
    $reply = @{ key = $key }
    try { $reply.data = & $block }
    catch { $reply.error = "$($_.Exception.Message)" }
    $reply.at = (Get-Date).ToUniversalTime().ToString('o')
    $json = ConvertTo-Json -InputObject $reply -Depth 8 -Compress
    $wide = @{}
    foreach ($c in ($json -creplace '[ -~]').ToCharArray()) { $wide[[int]$c] = 1 }
    foreach ($n in $wide.Keys) { $json = $json.Replace([string][char]$n, ('\u{0:x4}' -f $n)) }
    "#reply#$json"
}
# A date as UTC text, since 5.1 and 7 serialise dates differently.
function Format-Utc($date) {
    if ($date) { ([datetime]$date).ToUniversalTime().ToString('o') } else { $null }
}
