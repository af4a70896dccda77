package dev.faultline.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.core.Conditions.Outgoing;
import dev.faultline.core.Node;
import dev.faultline.model.plan.Link;
import dev.faultline.model.plan.Link.Distribution;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Node 0's links in virtual time, with a record of what they pass on. */
final class LinkRig {
    static final long MICROS = 1000;
    static final long MILLIS = 1000 * MICROS;
    static final long SECONDS = 1000 * MILLIS;

    record Arrival(int to, int number, long time) {}

    final Links links;
    final List<Arrival> arrivals = new ArrayList<>();
    private long now;
    private int sent;

    /** The settings are those of the links to nodes 1, 2 and so on. */
    LinkRig(long seed, Outgoing... settings) {
        links = new Links(
                0,
                seed,
                () -> now,
                (to, message) ->
                        arrivals.add(new Arrival(to, ByteBuffer.wrap(message).getInt(), now)));
        configure(settings);
    }

    static Outgoing link(
            long latency, long jitter, Distribution distribution, double loss, Optional<Long> bitsPerSecond) {
        return new Outgoing(
                new Link(Duration.ofNanos(latency), Duration.ofNanos(jitter), distribution, loss, bitsPerSecond),
                false);
    }

    static Outgoing delayed(long latency) {
        return lossy(latency, 0);
    }

    static Outgoing jittery(long latency, long jitter, Distribution distribution) {
        return link(latency, jitter, distribution, 0, Optional.empty());
    }

    static Outgoing lossy(long latency, double loss) {
        return link(latency, 0, Distribution.NORMAL, loss, Optional.empty());
    }

    static Outgoing limited(long latency, long bitsPerSecond) {
        return link(latency, 0, Distribution.NORMAL, 0, Optional.of(bitsPerSecond));
    }

    static Outgoing cut(Outgoing link) {
        return new Outgoing(link.shape(), true);
    }

    void configure(Outgoing... settings) {
        links.configure(
                Stream.concat(Stream.of(delayed(0)), Stream.of(settings)).toList());
    }

    /** Sends a message that begins with its number, and returns that number. */
    int send(int to, int bytes) {
        links.send(to, ByteBuffer.allocate(bytes).putInt(sent).array());
        return sent++;
    }

    long now() {
        return now;
    }

    void advance(long nanos) {
        long end = now + nanos;
        releaseBefore(end + 1);
        now = end;
    }

    /** Runs until nothing more will arrive. */
    void drain() {
        releaseBefore(Node.NEVER);
    }

    private void releaseBefore(long end) {
        for (long due = links.release(); due < end; due = links.release()) {
            assertThat(due).isGreaterThan(now);
            now = due;
        }
    }

    /** The delays of messages that each have the link to node 1 to themselves. */
    long[] sparseDelays(int count, int bytes) {
        long[] delays = new long[count];
        for (int i = 0; i < count; i++) {
            long start = now;
            send(1, bytes);
            drain();
            delays[i] = arrivals.removeLast().time() - start;
        }
        return delays;
    }

    List<Long> times() {
        return arrivals.stream().map(Arrival::time).toList();
    }

    List<Integer> numbers(int to) {
        return arrivals.stream()
                .filter(arrival -> arrival.to() == to)
                .map(Arrival::number)
                .toList();
    }
}
