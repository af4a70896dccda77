package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.minbft.Certified.Proposal;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.NewView;
import dev.faultline.algorithms.minbft.Message.Rejoin;
import dev.faultline.api.TrustedCounter.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One sender's certified messages, handed out in counter order and without gaps. The counter lets a liar propose twice
 * for one position, but every receiver meets the same proposal first and drops the other.
 *
 * <p>A gap is skipped only up to a message that a stable checkpoint covers, or up to a REJOIN. That is safe because
 * the message's certificate attests the sender's mark, which is all that this class would remember of the gap.
 */
final class CertifiedStream {
    /** Keeps an answer to a few megabytes, whatever the messages are. */
    private static final int CERTIFICATES_PER_PART = 16_384;

    private final int lookahead;
    private final NavigableMap<Long, Certified> messages = new TreeMap<>();
    private long processed;
    private long received;
    private Mark mark = Mark.ZERO;
    private @Nullable Certified skipTo;

    CertifiedStream(int lookahead) {
        this.lookahead = lookahead;
    }

    /** Nothing up to this counter is missing. */
    long received() {
        return received;
    }

    boolean hasUnprocessed() {
        return processed < received;
    }

    int size() {
        return messages.size();
    }

    boolean lacks(long counter) {
        return counter > received && !messages.containsKey(counter);
    }

    boolean holds(Certified message) {
        return message.equals(messages.get(message.counter()));
    }

    List<Certified> from(long counter) {
        var part = new ArrayList<Certified>();
        int certificates = 0;
        for (Certified message : messages.tailMap(counter, true).values()) {
            if (part.size() == lookahead || certificates >= CERTIFICATES_PER_PART) {
                break;
            }
            part.add(message);
            certificates += message instanceof NewView newView
                    ? 1 + newView.viewChanges().size()
                    : 1;
        }
        return part;
    }

    /** Takes a genuine message that the stream lacks. */
    void add(Certified message, StableCheckpoint stable) {
        if (message instanceof Rejoin || message.isCoveredBy(stable)) {
            allowSkipTo(message);
        } else if (message.counter() - (skipTo == null ? processed : Math.max(processed, skipTo.counter()))
                > lookahead) {
            return;
        }
        messages.put(message.counter(), message);
        extend();
        // Only a liar certifies this much between two checkpoints.
        while (messages.size() > 2 * lookahead && messages.firstKey() <= processed) {
            messages.pollFirstEntry();
        }
    }

    /** Returns the next message that counts, or null if that is missing or the receiver is not ready for it. */
    @Nullable
    Certified poll(Predicate<Certified> isReady) {
        while (hasUnprocessed()) {
            Certified next = messages.get(processed + 1);
            if (next != null && isReady.test(next)) {
                boolean counts =
                        !isExclusive(next) || (next.isInOrder() && next.mark().compareTo(mark) > 0);
                pass(next);
                if (counts) {
                    return next;
                }
            } else if (skipTo != null && skipTo.counter() > processed) {
                pass(skipTo);
            } else {
                break;
            }
        }
        return null;
    }

    /** Drops what the checkpoint covers, but for the last such message: that lets a peer skip the others. */
    void trim(StableCheckpoint stable) {
        messages.values().stream()
                .takeWhile(message -> message.isCoveredBy(stable))
                .reduce((_, later) -> later)
                .ifPresent(last -> {
                    allowSkipTo(last);
                    extend();
                    messages.headMap(Math.min(last.counter(), processed)).clear();
                });
    }

    /** Whether a sender may have only one such message for each mark. */
    private static boolean isExclusive(Certified message) {
        return message instanceof Proposal || message instanceof Commit || message instanceof NewView;
    }

    private void pass(Certified message) {
        processed = message.counter();
        mark = mark.max(message.ui().mark());
    }

    private void allowSkipTo(Certified message) {
        if (skipTo == null || skipTo.counter() < message.counter()) {
            skipTo = message;
            received = Math.max(received, message.counter());
        }
    }

    private void extend() {
        while (messages.containsKey(received + 1)) {
            received++;
        }
    }
}
