package dev.faultline.algorithms.dag;

import dev.faultline.algorithms.dag.Upkeep.Fetch;
import dev.faultline.api.Bytes;
import dev.faultline.api.Context;
import dev.faultline.api.DurableMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The inserted vertices in storage: for a restart, and for peers that must decide for themselves what this one has. */
final class Archive {
    private static final int ANSWER_VERTICES = 512;
    private static final int ANSWER_BYTES = 4 << 20;

    private final int replicas;
    private final DurableMap<CertifiedVertex> stored;

    Archive(Context<?> context) {
        replicas = context.replicas();
        stored = context.durableMap("vertices", CertifiedVertex.class);
    }

    void add(CertifiedVertex certified) {
        long key = keyOf(certified.vertex().slot());
        if (stored.get(key) == null) {
            stored.put(key, certified);
        }
    }

    Collection<CertifiedVertex> from(long round) {
        return stored.entries().tailMap(keyOf(Slot.firstOf(round))).values();
    }

    void dropBelow(long round) {
        long first = keyOf(Slot.firstOf(round));
        if (stored.entries().lowerKey(first) != null) {
            stored.removeRange(0, first);
        }
    }

    Fetch request(long firstRound, long lastRound, Stream<Slot> held) {
        var bits = new BitSet();
        held.forEach(slot -> bits.set(Math.toIntExact(keyOf(slot) - keyOf(Slot.firstOf(firstRound)))));
        return new Fetch(firstRound, lastRound, Bytes.wrap(bits.toByteArray()));
    }

    /** The oldest vertices that the request asks for, as many as make one message. */
    List<CertifiedVertex> answer(Fetch fetch) {
        BitSet held = BitSet.valueOf(fetch.held().asBuffer());
        var found = new ArrayList<CertifiedVertex>();
        long room = ANSWER_BYTES;
        for (CertifiedVertex certified : from(fetch.firstRound())) {
            Vertex vertex = certified.vertex();
            if (vertex.round() > fetch.lastRound() || room <= 0 || found.size() == ANSWER_VERTICES) {
                break;
            }
            long bit = keyOf(vertex.slot()) - keyOf(Slot.firstOf(fetch.firstRound()));
            if (!held.get(Math.clamp(bit, 0, held.length()))) {
                found.add(certified);
                room -= vertex.weight();
            }
        }
        return found;
    }

    private long keyOf(Slot slot) {
        return slot.round() * replicas + slot.creator();
    }
}
