package dev.faultline.clients.bank;

import dev.faultline.api.ClientEmulator;
import dev.faultline.clients.Payloads;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * A session reads an account's balance and then moves a part of it. If another client has spent the money meanwhile, it
 * tries again with the balance that the refusal gave. It ends with the transfer, or with an empty account.
 */
final class Customer implements ClientEmulator {
    private final RandomGenerator random;
    private final int accounts;
    private final long meanThinkNanos;
    private final Payloads memos;
    private int account;

    /** Zero between sessions and while the session reads. */
    private long knownBalance;

    Customer(RandomGenerator random, int accounts, Duration thinkTime, Payloads memos) {
        this.random = random;
        this.accounts = accounts;
        this.memos = memos;
        meanThinkNanos = thinkTime.toNanos();
    }

    @Override
    public void nextRequest(ByteBuffer request) {
        if (knownBalance == 0) {
            account = random.nextInt(accounts);
            request.putInt(account).putInt(account).putLong(0);
        } else {
            int other = (account + 1 + random.nextInt(accounts - 1)) % accounts;
            request.putInt(account).putInt(other).putLong(1 + random.nextLong(knownBalance));
        }
        memos.put(random.nextInt(), request);
    }

    @Override
    public void onReply(ByteBuffer reply) {
        boolean transferred = reply.get() == 1 && knownBalance > 0;
        knownBalance = transferred ? 0 : Math.max(0, reply.getLong());
    }

    @Override
    public Duration thinkTime() {
        return knownBalance > 0 || meanThinkNanos == 0
                ? Duration.ZERO
                : Duration.ofNanos(Math.round(random.nextExponential() * (double) meanThinkNanos));
    }
}
