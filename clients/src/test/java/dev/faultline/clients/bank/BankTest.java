package dev.faultline.clients.bank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.Application;
import dev.faultline.api.ApplicationProvider;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Parameters;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BankTest {
    private static final Parameters TWO_ACCOUNTS =
            new Parameters(Map.of("accounts", 2, "thinkTime", Duration.ofSeconds(1)));

    private final Bank bank = new Bank();
    private final Application accounts = bank.createApplication(TWO_ACCOUNTS);
    private final IntFunction<ClientEmulator> customers =
            bank.createClients(new ApplicationProvider.ClientSetup(TWO_ACCOUNTS, 8, new SplittableRandom(1), _ -> {}));

    private static long nextAmount(ClientEmulator customer) {
        var request = ByteBuffer.allocate(64);
        customer.nextRequest(request);
        return request.getLong(2 * Integer.BYTES);
    }

    private static void reply(ClientEmulator customer, boolean covered, long balance) {
        customer.onReply(ByteBuffer.allocate(9)
                .put((byte) (covered ? 1 : 0))
                .putLong(balance)
                .flip());
    }

    @Test
    void eachStepOfASessionFollowsFromTheLastReply() {
        ClientEmulator customer = customers.apply(0);
        assertThat(nextAmount(customer)).as("it reads").isZero();
        reply(customer, true, 500);
        assertThat(customer.thinkTime()).isZero();
        assertThat(nextAmount(customer)).isBetween(1L, 500L);
        reply(customer, false, 1);
        assertThat(nextAmount(customer)).as("it tries again with what is left").isOne();
        reply(customer, true, 7);
        assertThat(customer.thinkTime()).isPositive();
        assertThat(nextAmount(customer)).as("a new session").isZero();
    }

    @Test
    void racingCustomersNeitherOverdrawNorChangeTheTotal() {
        List<ClientEmulator> all = IntStream.range(0, 20).mapToObj(customers).toList();
        int refusals = 0;
        for (int round = 0; round < 200; round++) {
            for (ClientEmulator customer : all) {
                var request = ByteBuffer.allocate(64);
                var reply = ByteBuffer.allocate(64);
                customer.nextRequest(request);
                accounts.execute(request.flip(), reply);
                assertThat(reply.getLong(1)).isBetween(0L, 2000L);
                refusals += 1 - reply.get(0);
                customer.onReply(reply.flip());
            }
        }

        assertThat(refusals).isPositive();
        assertThat(accounts.brokenInvariant()).isEmpty();
    }

    @Test
    void aDamagedBalanceBreaksTheInvariant() throws IOException {
        accounts.load(new DataInputStream(new ByteArrayInputStream(
                ByteBuffer.allocate(16).putLong(1000).putLong(1001).array())));

        assertThat(accounts.brokenInvariant()).contains("the accounts hold 2001, not 2000");
    }
}
