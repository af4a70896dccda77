package dev.faultline.core.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.DurableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class StoreTest {
    private static final int SEGMENT_BYTES = 2000;

    private final MemoryJournal journal = new MemoryJournal(SEGMENT_BYTES);

    @Test
    void aRestartFindsExactlyWhatWasCommitted() {
        for (int seed = 0; seed < 50; seed++) {
            var random = new SplittableRandom(seed);
            var disk = new MemoryJournal(SEGMENT_BYTES);
            var committed = new TreeMap<Long, String>();
            var untouched = new Store(disk);
            untouched.open("unopened", String.class).put(1, "kept");
            untouched.commit();
            for (int life = 0; life < 10; life++) {
                var store = new Store(disk);
                DurableMap<String> log = store.open("log", String.class);
                assertThat(log.entries()).as("seed %d", seed).isEqualTo(committed);
                var expected = new TreeMap<>(committed);
                for (int step = 0; step < 200; step++) {
                    long key = random.nextLong(-20, 20);
                    if (random.nextInt(8) == 0) {
                        long to = key + random.nextInt(10);
                        log.removeRange(key, to);
                        expected.subMap(key, to).clear();
                    } else {
                        String value =
                                life + "/" + step + "x".repeat(random.nextInt(random.nextInt(20) == 0 ? 8000 : 100));
                        log.put(key, value);
                        expected.put(key, value);
                    }
                    long asked = random.nextLong(-20, 20);
                    assertThat(log.get(asked)).as("seed %d", seed).isEqualTo(expected.get(asked));
                    if (random.nextInt(3) == 0) {
                        store.commit();
                        committed = new TreeMap<>(expected);
                    }
                }
                assertThat(log.entries()).as("seed %d", seed).isEqualTo(expected);
            }
            assertThat(new Store(disk).open("unopened", String.class).get(1))
                    .as("seed %d", seed)
                    .isEqualTo("kept");
        }
    }

    @Test
    void theJournalOfASlidingLogStaysBounded() {
        var store = new Store(journal);
        DurableMap<String> log = store.open("log", String.class);
        store.open("old", String.class).put(0, "written once");
        for (int position = 0; position < 20_000; position++) {
            log.put(position, "x".repeat(100));
            log.removeRange(0, position - 50);
            store.commit();
        }

        long[] stored = {0};
        journal.replay((entry, _) -> stored[0] += entry.remaining());
        assertThat(stored[0]).isLessThan(2 * 52 * 150 + 2 * SEGMENT_BYTES);
        assertThat(new Store(journal).open("old", String.class).get(0)).isEqualTo("written once");
    }

    @Test
    void aWipeLastsAndSparesWhatItShould() {
        var first = new Store(journal);
        first.open("log", Long.class).put(-5, 1L);
        first.open("counter", Long.class).put(0, 9L);
        first.commit();
        var second = new Store(journal);
        second.wipeExcept(Set.of("counter"));
        second.commit();

        var third = new Store(journal);
        assertThat(third.open("log", Long.class).entries()).isEmpty();
        assertThat(third.open("counter", Long.class).get(0)).isEqualTo(9);
    }
}
