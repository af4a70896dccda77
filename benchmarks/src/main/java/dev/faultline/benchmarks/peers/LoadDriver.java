package dev.faultline.benchmarks.peers;

import dev.faultline.benchmarks.Load;
import dev.faultline.benchmarks.Sample;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/** Loads a peer as Faultline loads an algorithm: latency runs from the intended send time, which is the stamp. */
final class LoadDriver {
    private static final long SECOND = 1_000_000_000;
    private static final long DRAIN = 10 * SECOND;
    /** So that a full closed loop looks at its clock now and then. */
    private static final long LONGEST_WAIT = 1_000_000;

    private final Load load;
    private final int warmupSeconds;
    private final int seconds;
    private final Histogram latencies = new AtomicHistogram(3600 * SECOND, 3);
    private final AtomicLongArray perSecond;
    private final AtomicLong confirmed = new AtomicLong();
    private volatile long zero;
    private long offered;

    LoadDriver(Load load, int warmupSeconds, int seconds) {
        this.load = load;
        this.warmupSeconds = warmupSeconds;
        this.seconds = seconds;
        perSecond = new AtomicLongArray(seconds);
    }

    Sample drive(PeerSystem system) throws InterruptedException {
        PeerSystem.Client client = system.connect(this::confirm);
        long start = System.nanoTime();
        zero = start + warmupSeconds * SECOND;
        long end = zero + seconds * SECOND;
        if (load.open()) {
            offerAtRate(client, start, end);
        } else {
            keepInFlight(client, end);
        }
        while (confirmed.get() < offered) {
            awaitInTime(client, System.nanoTime() + LONGEST_WAIT, end);
        }
        return new Sample(
                IntStream.range(0, seconds).mapToObj(perSecond::get).toList(),
                latencies.getValueAtPercentile(50) / 1e6,
                latencies.getValueAtPercentile(99) / 1e6,
                0);
    }

    private void offerAtRate(PeerSystem.Client client, long start, long end) {
        var random = new SplittableRandom(1);
        for (long due = start; due < end; ) {
            if (System.nanoTime() >= due && client.offer(due)) {
                offered++;
                due += (long) (random.nextExponential() * SECOND / load.size());
            } else {
                awaitInTime(client, due, end);
            }
        }
    }

    private void keepInFlight(PeerSystem.Client client, long end) {
        for (long now = System.nanoTime(); now < end; now = System.nanoTime()) {
            for (long room = load.size() - (offered - confirmed.get()); room > 0 && client.offer(now); room--) {
                offered++;
            }
            client.await(now + LONGEST_WAIT);
        }
    }

    private void awaitInTime(PeerSystem.Client client, long deadline, long end) {
        if (System.nanoTime() > end + DRAIN) {
            throw new IllegalStateException(offered - confirmed.get() + " requests were never confirmed");
        }
        client.await(deadline);
    }

    private void confirm(long intended) {
        long now = System.nanoTime();
        if (intended >= zero) {
            latencies.recordValue(now - intended);
        }
        if (now >= zero && now < zero + seconds * SECOND) {
            perSecond.incrementAndGet((int) ((now - zero) / SECOND));
        }
        confirmed.incrementAndGet();
    }
}
