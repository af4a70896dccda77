package dev.faultline.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.plan.Objective;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
    @TempDir
    Path dir;

    private String page(Script script) throws IOException {
        script.finish(dir);
        return Files.readString(dir.resolve("report.html"));
    }

    @Test
    void showsTheVerdictTheFiguresAndWhatHappenedWhen() throws IOException {
        String page = page(new Script(new Objective.LongestStall(Duration.ofSeconds(1)))
                .leader(-1, 0, 0)
                .steady(0, 1000)
                .fault("silence", 1000)
                .leader(2000, 1, 1)
                .request(1000, 2035)
                .lift(3000)
                .end(4000, 4000));

        assertThat(page)
                .containsSubsequence(
                        "Failed", "Safety held", "1.035s", "missed", "25.25/s", "<svg", "silence", "leader 1", "<svg");
        // The plot runs from x = 64 to x = 884.
        assertThat(page)
                .contains("<rect class='fault' x='269.0' y='22' width='410.0'", "<path class='leader' d='M474.0 ");
        assertThat(page).doesNotContain("NaN", "null", "http:", "https:", "<script");
    }

    @Test
    void usersTextStaysText() throws IOException {
        String text = "</title><i>'a' & %s";
        try (Spool spool = Spool.create(dir, Script.info(text, List.of()))) {
            new Script()
                    .fault(text, 1)
                    .steady(0, 100)
                    .add(new RunEvent.Warning(text), new RunEvent.Ended(100 * Script.MS, RunEvent.Ending.FAILED, text))
                    .events
                    .forEach(spool::record);
        }
        Results.finish(dir);

        assertThat(dir.resolve("report.html"))
                .content(StandardCharsets.UTF_8)
                .contains("No verdict", "&lt;/title&gt;&lt;i&gt;'a' &amp; %s")
                .doesNotContain("<i>");
    }

    @Test
    void aLongRunMakesASmallPageThatStillShowsOneSlowSecond() throws IOException {
        var script = new Script();
        for (long second = 0; second < 20_000; second++) {
            script.request(second * 1000, second * 1000 + (second == 12_345 ? 100 : 1));
        }
        String page = page(script.end(20_000_000, 20_000_000));

        // 100 ms lies two thirds up an axis from 1 to 1,000 ms.
        assertThat(page).contains("V89.3H");
        assertThat(page.length()).isLessThan(150_000);
    }
}
