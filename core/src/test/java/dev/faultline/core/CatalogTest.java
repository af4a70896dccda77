package dev.faultline.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.AtomicBroadcast;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.FaultModel;
import dev.faultline.api.Parameter;
import dev.faultline.api.Parameters;
import dev.faultline.api.Provider;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.planning.Planner;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    private static final Parameter.Count SIZE = new Parameter.Count("size", 8, 1, 64, "");
    private static final Parameter.Time TIMEOUT = new Parameter.Time("leaderTimeout", Duration.ofSeconds(1), "");
    private static final Parameter.Share READS = new Parameter.Share("reads", 0.5, "");
    private static final Parameter.Flag SIGNED = new Parameter.Flag("signed", false, "");
    private static final Parameter.Choice KEYS =
            new Parameter.Choice("keys", "uniform", List.of("uniform", "zipf"), "");

    private final Catalog catalog = new Catalog(List.of(new Toy()), List.of(new Noop()));

    sealed interface Message {}

    record Propose(long view) implements Message {}

    record Vote(long view) implements Message {}

    @Test
    void deploysTheValuesGivenAndTheDefaults() {
        ExperimentPlan plan = plan("{name: toy, parameters: {size: 16, leaderTimeout: 0.25s, signed: true}}");
        Parameters values = catalog.deploy(plan).algorithmParameters();

        assertThat(plan.replicas()).isEqualTo(4);
        assertThat(plan.algorithm().parameters())
                .isEqualTo(Map.of(
                        "size",
                        "16",
                        "leaderTimeout",
                        "250ms",
                        "reads",
                        "50%",
                        "signed",
                        "true",
                        "keys",
                        "uniform",
                        "signedRequests",
                        "false"));
        assertThat(List.<Object>of(
                        values.get(SIZE), values.get(TIMEOUT), values.get(READS), values.get(SIGNED), values.get(KEYS)))
                .containsExactly(16, Duration.ofMillis(250), 0.5, true, "uniform");
    }

    @Test
    void namesTheMessageTypes() {
        assertThat(catalog.messageTypes("toy")).containsExactlyInAnyOrder("Propose", "Vote");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            timeout: 1s | timeout: unknown toy parameter 'timeout'; did you mean 'leaderTimeout'?
            size: 65 | size: '65' is not allowed; give a whole number from 1 to 64
            size: 4294967297 | size: '4294967297' is not allowed
            size: 1.5 | size: '1.5' is not allowed
            leaderTimeout: 500 | leaderTimeout: 500 has no unit; write 500s or 500ms
            leaderTimeout: 0s | leaderTimeout: '0s' is not allowed; give a duration above zero
            reads: 0.9 | reads: 0.9 has no unit
            signed: 1 | signed: '1' is not allowed; give true or false
            keys: zipfian | keys: unknown value 'zipfian'; did you mean 'zipf'?
            """)
    void refusesABadParameter(String parameter, String message) {
        assertThatThrownBy(() -> plan("{name: toy, parameters: {" + parameter + "}}"))
                .hasMessageStartingWith("x.yaml:4: spec.algorithm.parameters." + message);
    }

    @Test
    void refusesAnUnknownName() {
        assertThatThrownBy(() -> plan("{name: raft}"))
                .hasMessage("x.yaml:4: spec.algorithm.name: unknown algorithm 'raft'; did you mean 'toy'?");
    }

    @Test
    void refusesAStateTooLargeToSend() {
        assertThat(catalog.application("noop", Map.of(), 128 << 10).name()).isEqualTo("noop");
        assertThatThrownBy(() -> plan("{name: toy}, workload: {payloadBytes: 131073}"))
                .hasMessageContaining("spec.application.parameters: the state of noop could grow to 129 MiB");
    }

    @Test
    void refusesTwoProvidersOfOneName() {
        assertThatThrownBy(() -> new Catalog(List.of(new Toy(), new Toy()), List.of()))
                .hasMessageContaining("are both named 'toy'");
    }

    private ExperimentPlan plan(String algorithm) {
        String yaml = """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: x}
                spec: {algorithm: %s}
                """.formatted(algorithm);
        return Resources.parse(Source.of("x.yaml", yaml))
                .plan(new Planner(catalog))
                .experiment();
    }

    private abstract static class Named implements Provider {
        @Override
        public String name() {
            return getClass().getSimpleName().toLowerCase(Locale.ROOT);
        }

        @Override
        public String description() {
            return "";
        }
    }

    private static final class Toy extends Named implements AlgorithmProvider<Message> {
        @Override
        public List<Parameter<?>> parameters() {
            return List.of(SIZE, TIMEOUT, READS, SIGNED, KEYS);
        }

        @Override
        public FaultModel faultModel() {
            return FaultModel.BYZANTINE;
        }

        @Override
        public Class<Message> messageType() {
            return Message.class;
        }

        @Override
        public AtomicBroadcast<Message> create(BroadcastContext<Message> context) {
            throw new AssertionError("A catalog creates no replica");
        }
    }

    private static final class Noop extends Named implements ApplicationProvider {
        @Override
        public long maxStateBytes(Parameters parameters, int payloadBytes) {
            return 1024L * payloadBytes;
        }

        @Override
        public Application createApplication(Parameters parameters) {
            throw new AssertionError("A catalog creates no application");
        }

        @Override
        public IntFunction<ClientEmulator> createClients(ClientSetup setup) {
            throw new AssertionError("A catalog creates no client");
        }
    }
}
