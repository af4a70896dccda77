package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The chart's options. The other tests install it with its defaults. */
class ChartIT {
    private static Command render(String template, String values) {
        return Command.run(
                "helm", "template", "faultline", "./helm", "--show-only=templates/" + template, "--set=" + values);
    }

    @Test
    void thePodMonitorCarriesTheLabelsThatPrometheusSelectsOn() {
        String values = "monitoring.podMonitor.enabled=true,monitoring.podMonitor.labels.release=stack";

        assertThat(render("podmonitor.yaml", values).ok()).contains("kind: PodMonitor", "    release: stack\n");
    }

    @Test
    void scrapeAnnotationsCanBeTurnedOffForTheOperatorAndForRuns() {
        assertThat(render("deployment.yaml", "monitoring.scrapeAnnotations=false")
                        .ok())
                .doesNotContain("prometheus.io")
                .contains("scrapeAnnotations\\\":false");
    }

    @Test
    void aMisspelledValueIsRefused() {
        assertThat(render("deployment.yaml", "runs.volumSize=1Gi").refusal()).contains("volumSize");
    }
}
