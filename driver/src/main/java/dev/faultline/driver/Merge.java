package dev.faultline.driver;

import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Joins several streams of events, each in the order of time, into one that is. */
final class Merge {
    private record Timed(long time, RunEvent event) {}

    private final List<Deque<Timed>> streams;
    private final long[] through;

    Merge(int count) {
        streams = Stream.<Deque<Timed>>generate(ArrayDeque::new).limit(count).toList();
        through = new long[count];
        Arrays.fill(through, Long.MIN_VALUE);
    }

    void add(int stream, long time, RunEvent event) {
        streams.get(stream).addLast(new Timed(time, event));
    }

    /** No event that is added to this stream from now on is older than this. */
    void reach(int stream, long time) {
        through[stream] = time;
    }

    boolean isEmpty() {
        return streams.stream().allMatch(Deque::isEmpty);
    }

    /** Passes on the events that no other can precede any more. */
    void release(Recorder recorder) {
        while (true) {
            Deque<Timed> earliest = null;
            long certain = Long.MAX_VALUE;
            for (int i = 0; i < through.length; i++) {
                Deque<Timed> stream = streams.get(i);
                if (stream.isEmpty()) {
                    certain = Math.min(certain, through[i]);
                } else if (earliest == null
                        || stream.getFirst().time() < earliest.getFirst().time()) {
                    earliest = stream;
                }
            }
            if (earliest == null || earliest.getFirst().time() > certain) {
                return;
            }
            recorder.record(earliest.removeFirst().event());
        }
    }
}
