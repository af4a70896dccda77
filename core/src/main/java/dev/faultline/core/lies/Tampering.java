package dev.faultline.core.lies;

import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.Parameter;
import dev.faultline.core.Deployment;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.lies.Deeds.Deed;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.Effect.Behavior;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Puts a liar's outgoing letters through the behaviors that are on: corrupt, then replay, then delay. */
public final class Tampering {
    /** The usual default, for an algorithm that has no such parameter. */
    private static final Duration LEADER_TIMEOUT = Duration.ofSeconds(1);

    private static final int PERCENT_OF_LEADER_TIMEOUT = 80;

    private final int clients;
    private final Duration defaultDelay;
    private final RandomGenerator random;
    private final Deeds deeds;
    private final Consumer<Letter> out;
    private final Corruption<?> corruption;
    private final WrongReplies wrongReplies = new WrongReplies();
    private final Holdback holdback = new Holdback();
    private final Set<Behavior> on = EnumSet.noneOf(Behavior.class);
    private Replays replays;

    public Tampering(Deployment deployment, RandomGenerator random, Deeds deeds, Consumer<Letter> out) {
        this.random = random;
        this.deeds = deeds;
        this.out = out;
        clients = deployment.plan().replicas();
        defaultDelay = leaderTimeout(deployment)
                .multipliedBy(PERCENT_OF_LEADER_TIMEOUT)
                .dividedBy(100);
        corruption = new Corruption<>(
                Codec.of(deployment.algorithm().messageType()),
                random,
                deployment.algorithmParameters().get(AlgorithmProvider.SIGNED_REQUESTS));
        replays = new Replays(random);
    }

    private static Duration leaderTimeout(Deployment deployment) {
        for (Parameter<?> parameter : deployment.algorithm().parameters()) {
            if (parameter instanceof Parameter.Time time && time.name().equals("leaderTimeout")) {
                return deployment.algorithmParameters().get(time);
            }
        }
        return LEADER_TIMEOUT;
    }

    public void configure(List<Effect.Byzantine> lies) {
        on.clear();
        holdback.setDelay(Duration.ZERO);
        for (Effect.Byzantine lie : lies) {
            if (lie.equals(Effect.Byzantine.NONE)) {
                continue;
            }
            on.add(lie.behavior());
            deeds.expect(
                    switch (lie.behavior()) {
                        case EQUIVOCATE -> Deed.DEVIATING;
                        case DELAY -> Deed.DELAYED;
                        case CORRUPT -> Deed.CORRUPTED;
                        case REPLAY -> Deed.REPLAYED;
                        case WRONG_REPLY -> Deed.FALSIFIED;
                    });
            if (lie.behavior() == Behavior.DELAY) {
                holdback.setDelay(lie.delay().orElse(defaultDelay));
            }
        }
        if (!on.contains(Behavior.REPLAY)) {
            replays = new Replays(random);
        }
    }

    /** Takes a turn's letters, passes on what is due, and returns when more will be. */
    public long send(List<Letter> letters, long now) {
        for (Letter letter : letters) {
            if (letter.to() < clients) {
                toPeer(letter, now);
            } else if (on.contains(Behavior.WRONG_REPLY)) {
                out.accept(counted(Deed.FALSIFIED, wrongReplies.of(letter)));
            } else {
                out.accept(letter);
            }
        }
        return holdback.release(now, out);
    }

    private void toPeer(Letter honest, long now) {
        Letter letter = on.contains(Behavior.CORRUPT)
                ? corruption
                        .of(honest)
                        .map(changed -> counted(Deed.CORRUPTED, changed))
                        .orElse(honest)
                : honest;
        hold(letter, now);
        if (on.contains(Behavior.REPLAY)) {
            replays.after(letter, now).ifPresent(older -> hold(counted(Deed.REPLAYED, older), now));
        }
    }

    private void hold(Letter letter, long now) {
        holdback.add(on.contains(Behavior.DELAY) ? counted(Deed.DELAYED, letter) : letter, now);
    }

    private Letter counted(Deed deed, Letter letter) {
        deeds.count(deed, letter.type());
        return letter;
    }
}
