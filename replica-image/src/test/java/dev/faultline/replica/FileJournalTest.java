package dev.faultline.replica;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.api.Bytes;
import dev.faultline.core.codec.Pieces;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileJournalTest {
    private static final int LARGE = 1 << 20;

    @TempDir
    Path folder;

    private long now;

    @Test
    void aWriteThatIsCutAtAnyByteLosesOnlyItsOwnEntry() throws IOException {
        List<String> entries = List.of("first", "", "a third and longer entry");
        List<Long> ends = new ArrayList<>();
        for (String entry : entries) {
            reopen(LARGE, entry);
            ends.add(Files.size(segment(0)));
        }
        byte[] whole = Files.readAllBytes(segment(0));

        for (int cut = 0; cut <= whole.length; cut++) {
            Files.write(segment(0), Arrays.copyOf(whole, cut));
            long length = cut;
            List<String> kept = new ArrayList<>(entries.subList(
                    0, (int) ends.stream().filter(end -> end <= length).count()));

            assertThat(reopen(LARGE, "next")).as("cut at %d", cut).isEqualTo(kept);
            kept.add("next");
            assertThat(reopen(LARGE)).as("written on after a cut at %d", cut).isEqualTo(kept);
        }
    }

    @Test
    void damageToAnyByteIsRefusedAndNotTakenForACut() throws IOException {
        reopen(LARGE, "first", "second");
        byte[] whole = Files.readAllBytes(segment(0));

        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x10;
            Files.write(segment(0), damaged);

            assertThatThrownBy(() -> reopen(LARGE), "byte %d", at).hasMessageContaining("0.segment is damaged");
            assertThat(segment(0)).hasBinaryContent(damaged);
        }
    }

    @Test
    void aKillAtAnyByteOfAWriteIntoAReusedFileBringsBackNoOldEntry() throws IOException {
        byte[] before;
        try (var journal = new FileJournal(folder, 40, false, () -> now)) {
            journal.replay((_, _) -> {});
            Stream.of("old", "older", "long enough to fill a segment").forEach(text -> journal.append(pieces(text)));
            journal.dropBelow(1);
            assertThat(journal.append(pieces("new"))).isEqualTo(2);
            before = Files.readAllBytes(segment(2));
            journal.append(pieces("torn!"));
        }
        assertThat(new String(before, StandardCharsets.ISO_8859_1)).contains("older");
        byte[] after = Files.readAllBytes(segment(2));
        int mark = (int) SegmentFile.Fill.NONE.end();

        for (int written = mark; written <= after.length; written++) {
            byte[] killed = before.clone();
            System.arraycopy(after, mark, killed, mark, written - mark);
            Files.write(segment(2), killed);
            assertThat(reopen(40)).as("%d bytes", written).containsExactly("long enough to fill a segment", "new");
        }
    }

    @Test
    void aFileIsReusedOnlyWhileItIsYoung() throws IOException {
        try (var journal = new FileJournal(folder, 20, false, () -> now)) {
            journal.replay((_, _) -> {});
            journal.append(pieces("the oldest"));
            journal.dropBelow(journal.append(pieces("b")));
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("0.spare", "1.segment");

            now += FileJournal.REUSABLE_FOR.toNanos();
            journal.dropBelow(journal.append(pieces("c")));

            assertThat(folder.toFile().list()).containsExactly("2.segment");
        }
    }

    @Test
    void aLargePieceIsWrittenOnceInAFileAndReadAsOftenAsItWasAppended() throws IOException {
        var random = new SplittableRandom(1);
        List<String> texts = Stream.of(4096, 5000, (256 << 10) - 21, 600_000)
                .map(length -> random.ints(length, 'a', 'z')
                        .mapToObj(Character::toString)
                        .collect(joining()))
                .toList();
        List<Bytes> large = texts.stream().map(FileJournalTest::bytes).toList();
        List<String> expected = new ArrayList<>();
        int lives = 3;
        for (int life = 0; life < lives; life++) {
            try (var journal = new FileJournal(folder, Integer.MAX_VALUE, false, () -> now)) {
                journal.replay((_, _) -> {});
                for (int entry = 0; entry < 10; entry++) {
                    int first = random.nextInt(large.size());
                    int second = random.nextInt(large.size());
                    journal.append(new Pieces(List.of(large.get(first), bytes("+"), large.get(second), Bytes.EMPTY)));
                    expected.add(texts.get(first) + "+" + texts.get(second));
                }
            }
        }

        assertThat(reopen(LARGE).equals(expected)).isTrue();
        assertThat(Files.size(segment(0))).isLessThan(lives * (new Pieces(large).length() + 1000L));
    }

    @Test
    void aLargePieceThatTheAlgorithmHasDroppedIsNotKeptInMemory() throws IOException {
        try (var journal = new FileJournal(folder, Integer.MAX_VALUE, false, () -> now)) {
            journal.replay((_, _) -> {});
            WeakReference<Bytes> dropped = appendAndDrop(journal);

            System.gc();

            assertThat(dropped.refersTo(null)).isTrue();
        }
    }

    private static WeakReference<Bytes> appendAndDrop(FileJournal journal) {
        Bytes piece = Bytes.wrap(new byte[LARGE]);
        journal.append(new Pieces(List.of(piece)));
        return new WeakReference<>(piece);
    }

    @Test
    void aMissingSegmentIsRefused() throws IOException {
        reopen(20, "a", "b", "c");
        Files.delete(segment(1));

        assertThatThrownBy(() -> reopen(1)).hasMessageContaining("1.segment is damaged: it is missing");
    }

    @Test
    void keepsWhatWasNotDroppedThroughRandomAppendsDropsAndRestarts() throws IOException {
        long seed = new SplittableRandom().nextLong();
        SplittableRandom random = new SplittableRandom(seed);
        List<Map.Entry<Integer, String>> expected = new ArrayList<>();
        for (int life = 0; life < 40; life++) {
            try (FileJournal journal = new FileJournal(folder, 200, false, () -> now)) {
                List<Map.Entry<Integer, String>> found = new ArrayList<>();
                journal.replay((entry, segment) -> found.add(Map.entry(segment, text(entry))));
                assertThat(found).as("seed %d", seed).isEqualTo(expected);

                for (int left = random.nextInt(1, 10); left > 0; left--) {
                    String entry = life + "x".repeat(random.nextInt(300));
                    expected.add(Map.entry(journal.append(pieces(entry)), entry));
                }
                int below = expected.get(random.nextInt(expected.size())).getKey();
                journal.dropBelow(below);
                expected.removeIf(entry -> entry.getKey() < below);
            }
        }
        assertThat(segment(0)).as("seed %d", seed).doesNotExist();
    }

    @Test
    void aSyncedJournalSyncsItsEntriesEachFileThatItLeavesAndTheNameOfEachNewOne() throws IOException {
        Path events = folder.resolve("events.jfr");
        try (var recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            try (var journal = new FileJournal(folder, 20, true, () -> now)) {
                journal.replay((_, _) -> {});
                journal.append(pieces("a"));
                journal.append(pieces("b"));
                journal.dropBelow(1);
                journal.sync();
            }
            reopen(1, "not synced");
            recording.dump(events);
        }

        assertThat(RecordingFile.readAllEvents(events))
                .extracting(event -> Path.of(event.getString("path")))
                .containsExactly(folder, segment(0), folder, segment(1), segment(1));
    }

    /** Returns what the journal held before these entries were added. */
    private List<String> reopen(int segmentBytes, String... entries) throws IOException {
        List<String> found = new ArrayList<>();
        try (FileJournal journal = new FileJournal(folder, segmentBytes, false, () -> now)) {
            journal.replay((entry, _) -> found.add(text(entry)));
            for (String entry : entries) {
                journal.append(pieces(entry));
            }
        }
        return found;
    }

    private static Pieces pieces(String text) {
        return new Pieces(List.of(bytes(text)));
    }

    private static Bytes bytes(String text) {
        return Bytes.wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    private Path segment(int number) {
        return folder.resolve(number + ".segment");
    }

    private static String text(ByteBuffer entry) {
        return StandardCharsets.UTF_8.decode(entry).toString();
    }
}
