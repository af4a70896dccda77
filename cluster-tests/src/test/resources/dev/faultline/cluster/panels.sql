-- What each panel must show, by the run's database, over a window between two scrapes.
-- A scrape is not an instant, so each end is tried a little earlier and later. That gives a least and a most.
WITH
windows AS (
    SELECT (($FROM + early / 10) * 1e9)::BIGINT AS lo, (($TO + late / 10) * 1e9)::BIGINT AS hi
    FROM (VALUES (-5), (5)) a(early), range(-5, 6) b(late)),
ends AS (SELECT DISTINCT hi FROM windows),
everyone AS (FROM requests UNION ALL FROM warmup_requests),
replicas AS (SELECT node AS replica, 'replica ' || node AS legend FROM nodes WHERE NOT clients),
load AS (
    SELECT count(*) FILTER (sent_ns BETWEEN lo AND hi) / $SECONDS AS offered,
           count(*) FILTER (confirmed_ns BETWEEN lo AND hi) / $SECONDS AS confirmed,
           count(*) FILTER (confirmed_ns <= hi) AS total,
           count(*) FILTER (sent_ns <= hi) - total AS outstanding,
           quantile_disc(latency_ns / 1e9, [0.5, 0.9, 0.99]) FILTER (confirmed_ns BETWEEN lo AND hi) AS recent,
           quantile_disc(latency_ns / 1e9, [0.5, 0.99]) FILTER (confirmed_ns <= hi) AS whole
    FROM windows, everyone GROUP BY lo, hi),
bounds AS (
    SELECT step * (10 ** decade)::BIGINT AS ns FROM range(4, 10) a(decade), unnest([10, 15, 20, 30, 50, 70]) b(step)),
labels(le, ns) AS (
    SELECT if(ns < 1e6, (ns / 1e5)::VARCHAR || 'E-4', (ns / 1e9)::VARCHAR), ns FROM bounds
    UNION ALL SELECT '+Inf', 1e18::BIGINT),
-- Prometheus knows only the bucket of a percentile.
percentiles(panel, legend, seconds) AS (
    SELECT 'experiment/Latency', unnest(['p50', 'p90', 'p99']), unnest(recent) FROM load
    UNION ALL SELECT 'comparison/Median latency', '$NAME', recent[1] FROM load
    UNION ALL SELECT 'comparison/p99 latency', '$NAME', recent[3] FROM load
    UNION ALL SELECT 'comparison/Median latency so far', '$SETUP', whole[1] FROM load
    UNION ALL SELECT 'comparison/p99 latency so far', '$SETUP', whole[2] FROM load),
used AS (
    SELECT lo, hi, legend,
           sum(if(at_ns BETWEEN lo AND hi, cpu_ns, 0)) / 1e9 / $SECONDS AS cores,
           sum(if(at_ns BETWEEN lo AND hi, sent_bytes, 0)) / $SECONDS AS sent,
           sum(if(at_ns BETWEEN lo AND hi, received_bytes, 0)) / $SECONDS AS received
    FROM windows, resources JOIN replicas USING (replica) GROUP BY ALL),
traffic AS (
    SELECT lo, hi, outcome, type, sum(if(at_ns BETWEEN lo AND hi, amount, 0)) / $SECONDS AS rate
    FROM windows, (UNPIVOT messages ON sent, received, omitted INTO NAME outcome VALUE amount) GROUP BY ALL),
faults AS (
    SELECT hi, name, kind, sum((event = 'applied' AND at_ns <= hi)::INT - (event = 'lifted' AND at_ns <= hi)::INT) AS active
    FROM ends, fault_events GROUP BY ALL),
up AS (
    SELECT hi, replica, legend, arg_max(change, at_ns) = 'started' AS up
    FROM ends, lifecycle JOIN replicas USING (replica) WHERE at_ns <= hi AND change <> 'hosted' GROUP BY ALL),
changes AS (SELECT (SELECT count(*) FROM leader_changes WHERE at_ns <= hi) AS changes FROM ends),
-- Deliveries have no time, so this holds only for a window that ends in the run's last stall.
positions AS (SELECT legend, max(position) AS position FROM deliveries JOIN replicas USING (replica) GROUP BY ALL),
shown(panel, legend, value) AS (
    SELECT 'experiment/Run time', 'time', hi / 1e9 FROM ends
    UNION ALL SELECT 'experiment/Setup', '$ENGINE', 1
    UNION ALL SELECT 'experiment/Leader changes', 'changes', changes FROM changes
    UNION ALL SELECT 'experiment/Throughput', unnest(['offered', 'confirmed']), unnest([offered, confirmed]) FROM load
    UNION ALL SELECT 'experiment/Outstanding requests', 'outstanding', outstanding FROM load
    UNION ALL SELECT 'experiment/Latency distribution', le,
                     count(*) FILTER (confirmed_ns BETWEEN lo AND hi AND latency_ns <= ns) / $SECONDS
        FROM windows, everyone, labels
        GROUP BY lo, hi, le
    UNION ALL SELECT 'experiment/Faults', name || ' (' || kind || ')', active FROM faults
    UNION ALL SELECT unnest(['experiment', 'replicas']) || '/Faults annotation', name, active FROM faults
    UNION ALL SELECT 'experiment/Leader', 'leader', arg_max(coalesce(leader, -1), at_ns)
        FROM ends, leaders WHERE at_ns <= hi GROUP BY hi
    UNION ALL SELECT panel, legend, unnest([(SELECT max(ns) / 1e9 FROM bounds WHERE ns / 1e9 < seconds),
                                            (SELECT min(ns) / 1e9 FROM bounds WHERE ns / 1e9 >= seconds)])
        FROM percentiles

    UNION ALL SELECT 'replicas/State', legend, up::INT FROM up
    UNION ALL SELECT 'replicas/Lag', legend, max(position) OVER () - position FROM positions
    UNION ALL SELECT 'replicas/CPU', legend, cores FROM used
    UNION ALL SELECT 'replicas/Bytes sent', legend, sent FROM used
    UNION ALL SELECT 'replicas/Bytes received', legend, received FROM used
    UNION ALL SELECT 'replicas/Memory', legend, arg_max(memory_bytes, at_ns)
        FROM up JOIN resources USING (replica) WHERE up AND at_ns <= hi GROUP BY hi, legend
    UNION ALL SELECT 'replicas/Messages ' || outcome, type, rate FROM traffic
    UNION ALL SELECT 'replicas/' || name, legend, arg_max(value, at_ns)
        FROM ends, metrics JOIN replicas USING (replica) WHERE at_ns <= hi GROUP BY hi, name, legend

    UNION ALL SELECT 'comparison/Faults annotation', '$NAME: ' || name, active FROM faults
    UNION ALL SELECT 'comparison/Requests confirmed so far', '$SETUP', total FROM load
    UNION ALL SELECT 'comparison/Leader changes so far', '$SETUP', changes FROM changes
    UNION ALL SELECT 'comparison/Throughput', '$NAME', confirmed FROM load
    UNION ALL SELECT 'comparison/Outstanding requests', '$NAME', outstanding FROM load
    UNION ALL SELECT 'comparison/CPU', '$NAME', sum(cores) FROM used GROUP BY lo, hi
    UNION ALL SELECT 'comparison/Bytes sent', '$NAME', sum(sent) FROM used GROUP BY lo, hi)
SELECT panel || ': ' || legend AS series, min(value)::DOUBLE AS least, max(value)::DOUBLE AS most FROM shown GROUP BY ALL
