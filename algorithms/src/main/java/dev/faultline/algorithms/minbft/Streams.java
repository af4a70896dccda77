package dev.faultline.algorithms.minbft;

import dev.faultline.algorithms.common.Settings;
import dev.faultline.algorithms.minbft.Message.Commit;
import dev.faultline.algorithms.minbft.Message.NewView;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The streams of all replicas, this one's included. They are kept since the stable checkpoint, for peers to fetch. */
final class Streams {
    private final Usig usig;
    private final int majority;
    private final List<CertifiedStream> streams;
    /** The streams that may have a message to hand over, so that one message costs no look at all of them. */
    private final BitSet unprocessed = new BitSet();

    private StableCheckpoint stable = StableCheckpoint.GENESIS;

    Streams(Settings settings, Usig usig) {
        this.usig = usig;
        majority = settings.quorums().majority();
        int lookahead = Math.max(4096, 2 * settings.window());
        streams = Stream.generate(() -> new CertifiedStream(lookahead))
                .limit(settings.quorums().replicas())
                .toList();
    }

    CertifiedStream of(int sender) {
        return streams.get(sender);
    }

    boolean isReplica(int id) {
        return id >= 0 && id < streams.size();
    }

    /** Takes a message from anyone: its certificate says whose it is. */
    void receive(Certified message) {
        if (message instanceof NewView newView && newView.viewChanges().size() > majority) {
            return;
        }
        if (message instanceof Commit commit) {
            receive(commit.proposal());
        }
        if (isReplica(message.sender()) && of(message.sender()).lacks(message.counter()) && usig.verify(message)) {
            addGenuine(message);
        }
    }

    void addGenuine(Certified message) {
        of(message.sender()).add(message, stable);
        unprocessed.set(message.sender());
    }

    boolean holds(Certified message) {
        return isReplica(message.sender()) && of(message.sender()).holds(message);
    }

    /** Hands over the messages whose turn has come, and returns whether there were any. */
    boolean process(Predicate<Certified> isReady, Consumer<Certified> handler) {
        boolean any = false;
        for (int sender = unprocessed.nextSetBit(0); sender >= 0; sender = unprocessed.nextSetBit(sender + 1)) {
            CertifiedStream stream = of(sender);
            for (Certified next = stream.poll(isReady); next != null; next = stream.poll(isReady)) {
                handler.accept(next);
                any = true;
            }
            unprocessed.set(sender, stream.hasUnprocessed());
        }
        return any;
    }

    void trim(StableCheckpoint checkpoint) {
        stable = checkpoint;
        streams.forEach(stream -> stream.trim(checkpoint));
        unprocessed.set(0, streams.size());
    }

    List<Long> received() {
        return streams.stream().map(CertifiedStream::received).toList();
    }

    int size() {
        return streams.stream().mapToInt(CertifiedStream::size).sum();
    }
}
