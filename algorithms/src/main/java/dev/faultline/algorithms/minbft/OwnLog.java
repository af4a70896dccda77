package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.minbft.Message.Rejoin;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import dev.faultline.api.TrustedCounter.Certificate;
import dev.faultline.api.TrustedCounter.Mark;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * The messages that this replica has certified, in storage: what its next VIEW-CHANGE must show. The log begins with the
 * last message that the stable checkpoint covers, which proves that no later vote is left out.
 */
final class OwnLog {
    private final Context<Message> context;
    private final Usig usig;
    private final Streams streams;
    private final DurableMap<Certified> log;

    OwnLog(Context<Message> context, Usig usig, Streams streams) {
        this.context = context;
        this.usig = usig;
        this.streams = streams;
        log = context.durableMap("log", Certified.class);
    }

    /** Takes up the stream where the last process left it. A counter that is ahead of the log means a wipe. */
    void resume() {
        log.entries().values().forEach(streams::addGenuine);
        long last = context.trustedCounter().lastIssued();
        if (last > 0 && log.get(last) == null) {
            broadcast(Rejoin::new);
        }
    }

    /** Certifies and stores a message, which then reaches this replica as a peer's would. */
    <C extends Certified> C append(Function<Certificate, C> draft) {
        C message = usig.create(draft);
        log.put(message.counter(), message);
        streams.addGenuine(message);
        return message;
    }

    <C extends Certified & Message> void broadcast(Function<Certificate, C> draft) {
        context.broadcast(append(draft));
    }

    /** The furthest step taken. The trusted counter keeps it, so not even a wiped replica takes a step twice. */
    Mark mark() {
        return context.trustedCounter().mark();
    }

    /** Whether this replica began the view as its primary, and still knows how far it has got. */
    boolean leads(long view) {
        return mark().view() == view
                && !hasLostItsMark(mark(), context.trustedCounter().lastIssued());
    }

    List<Certified> messages() {
        return List.copyOf(log.entries().values());
    }

    /** The counter from which a wipe has left a hole. No VIEW-CHANGE is possible until it is filled or covered. */
    OptionalLong firstHole(StableCheckpoint stable) {
        Map.Entry<Long, Certified> first = log.entries().firstEntry();
        if (first == null) {
            return OptionalLong.empty();
        } else if (!canBeginWith(first.getValue(), stable)) {
            return OptionalLong.of(1);
        } else if (log.entries().lastKey() - first.getKey() < log.entries().size()) {
            return OptionalLong.empty();
        }
        return LongStream.iterate(first.getKey(), counter -> counter + 1)
                .filter(counter -> log.get(counter) == null)
                .findFirst();
    }

    /** Takes back those of its own messages that a peer has kept. */
    void recover(List<Certified> messages, StableCheckpoint stable) {
        for (Certified message : messages) {
            if (message.sender() == context.self() && log.get(message.counter()) == null && usig.verify(message)) {
                log.put(message.counter(), message);
            }
        }
        trim(stable);
    }

    void trim(StableCheckpoint stable) {
        log.entries().values().stream()
                .takeWhile(message -> message.isCoveredBy(stable))
                .reduce((_, later) -> later)
                .ifPresent(last -> log.removeRange(0, last.counter()));
    }

    private static boolean canBeginWith(Certified first, StableCheckpoint stable) {
        return first.counter() == 1
                || (first.isCoveredBy(stable) && !hasLostItsMark(first.ui().mark(), first.counter()));
    }

    /** Every first message raises the mark. So this counter has been replaced, and its mark understates the votes. */
    private static boolean hasLostItsMark(Mark mark, long counter) {
        return counter > 0 && mark.equals(Mark.ZERO);
    }
}
