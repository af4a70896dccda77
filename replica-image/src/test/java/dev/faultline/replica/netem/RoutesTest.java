package dev.faultline.replica.netem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.faultline.model.plan.Link;
import dev.faultline.replica.control.Lane;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which links the {@link Shaper} sends through their lanes, where they lose their offloads. */
class RoutesTest {
    private static final Link PRACTICE = Link.PLAIN.withLatency(Duration.ofNanos(1_000));

    private final List<String> commands = new ArrayList<>();
    private Shaper shaper;

    @BeforeEach
    void start() throws IOException {
        Shaper.Commands tc = command -> {
            commands.add(command);
            return List.of();
        };
        shaper = new Shaper(tc, new Device("eth0", 1500), 7001);
    }

    /** What the change did to the filters, in order. */
    private List<String> shape(String host, Link link) throws IOException {
        commands.clear();
        shaper.shape(List.of(new Lane(0, host, link)));
        return commands.stream()
                .filter(command -> command.startsWith("filter "))
                .map(command -> command.split(" ", -1)[1])
                .toList();
    }

    @Test
    void thePracticeLeavesAPlainLinkUntouched() throws IOException {
        assertThat(shape("10.0.0.1", Link.PLAIN)).isEmpty();
        assertThat(shape("10.0.0.1", PRACTICE)).containsExactly("add", "add");
        assertThat(shape("10.0.0.1", Link.PLAIN)).containsExactly("delete");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "10.0.0.1\nqdisc delete dev eth0 root",
                "10.0.0.1 action drop",
                "fe80::1%lo\nqdisc show",
                "localhost",
                ""
            })
    void nothingButAnAddressGetsIntoACommand(String host) {
        assertThatIllegalArgumentException().isThrownBy(() -> shape(host, Shapes.delayed(5)));
        assertThat(commands).noneMatch(command -> command.startsWith("filter ") || command.contains("\n"));
    }

    @Test
    void aLinkThatWasShapedKeepsItsLaneAlsoAtANewAddress() throws IOException {
        assertThat(shape("10.0.0.1", Shapes.delayed(5))).containsExactly("add", "add");
        assertThat(shape("10.0.0.1", PRACTICE)).isEmpty();
        assertThat(shape("10.0.0.1", Link.PLAIN)).isEmpty();
        assertThat(shape("10.0.0.2", Link.PLAIN)).containsExactly("add", "add", "delete");
    }
}
