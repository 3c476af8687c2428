$processors = @(Get-CimInstance Win32_Processor)
$samples = @()
try {
    # The first read of a counter can be all zeros, so it is thrown away.
    $samples = @(foreach ($turn in 0..2) {
        if ($turn) { Start-Sleep -Milliseconds 200 }
        $total = Get-CimInstance Win32_PerfFormattedData_Counters_ProcessorInformation -Filter "Name='_Total'"
        if ($turn -and $total) {
            @{
                busy_percent = $total.PercentProcessorTime
                clock_percent = $total.PercentProcessorPerformance
                interrupt_percent = $total.PercentInterruptTime
                dpc_percent = $total.PercentDPCTime
            }
        }
    })
} catch { }
@{
    name = $processors[0].Name
    logical_processors = ($processors | Measure-Object NumberOfLogicalProcessors -Sum).Sum
    base_mhz = $processors[0].MaxClockSpeed
    load_percent = $processors[0].LoadPercentage
    samples = $samples
}
