package dev.faultline.results;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** A run's main figures as its summary defines them, but kept in memory: for a search through many short runs. */
public final class Scores implements Recorder {
    /** Each is empty where the summary has null. */
    public record Figures(OptionalLong longestStallNs, OptionalLong p50Ns, OptionalLong p99Ns, long unconfirmed) {}

    private final List<RunEvent> requests = new ArrayList<>();
    private final Stalls.Overtaken overtaken = new Stalls.Overtaken();
    private long[] latencies = new long[16];
    private int confirmed;
    private long offered;
    private long lastConfirmedNs;

    @Override
    public void record(RunEvent event) {
        overtaken.record(event);
        if (event instanceof RunEvent.Offered offer) {
            requests.add(event);
            offered += offer.intendedNs()[0] >= 0 ? offer.intendedNs().length : 0;
        } else if (event instanceof RunEvent.Confirmed done) {
            requests.add(event);
            lastConfirmedNs = Math.max(0, done.atNs());
            for (long intendedNs : done.intendedNs()) {
                if (intendedNs >= 0) {
                    add(done.atNs() - intendedNs);
                }
            }
        }
    }

    private void add(long latency) {
        if (confirmed == latencies.length) {
            latencies = Arrays.copyOf(latencies, Math.multiplyExact(2, confirmed));
        }
        latencies[confirmed++] = latency;
    }

    /** Whether no request has been confirmed for this long, and the longest stall exceeds it too. */
    public boolean stalledLongerThan(long limitNs, long nowNs) {
        return nowNs - lastConfirmedNs > limitNs && longestStall(nowNs).orElse(0) > limitNs;
    }

    /** For a run that stopped waiting for confirmations at this time. */
    public Figures until(long endNs) {
        return new Figures(longestStall(endNs), percentile(500), percentile(990), offered - confirmed);
    }

    private OptionalLong longestStall(long endNs) {
        var stalls = new Stalls(List.of(), overtaken);
        requests.forEach(stalls::record);
        stalls.end(Math.max(0, endNs));
        Stalls.Stall longest = stalls.longest();
        return longest == null ? OptionalLong.empty() : OptionalLong.of(longest.lengthNs());
    }

    private OptionalLong percentile(int perMille) {
        Long found = offered == 0
                ? null
                : Latencies.select(Arrays.copyOf(latencies, confirmed), Latencies.rank(perMille, offered));
        return found == null ? OptionalLong.empty() : OptionalLong.of(found);
    }
}
