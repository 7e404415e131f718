package albedo;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Native memory that is freed when its proxy has been collected.
 *
 * <p>The collector sees only the small proxies, so it is called when the claims have doubled.
 */
final class Claim {
    /** In place of an owner, for an object that something else frees. */
    static final Object NONE = new Object();

    private static final long SLACK = 256L << 20;
    private static final Cleaner CLEANER = Cleaner.create();
    private static final AtomicLong CLAIMED = new AtomicLong();
    private static final AtomicLong LEAST_SINCE_COLLECTION = new AtomicLong();

    private final AtomicLong bytes;
    private final Cleaner.Cleanable cleanable;

    Claim(Object proxy, long weight, Runnable free) {
        bytes = new AtomicLong(weight);
        cleanable = CLEANER.register(proxy, () -> {
            free.run();
            lighten();
        });
        long before = CLAIMED.getAndAdd(weight);
        if (before > 2 * LEAST_SINCE_COLLECTION.get() + SLACK) {
            LEAST_SINCE_COLLECTION.set(before);
            System.gc();
        }
    }

    /** Frees the memory without waiting for the collector. */
    void free() {
        cleanable.clean();
    }

    /** Says that the memory is gone, or that another claim counts it. */
    void lighten() {
        LEAST_SINCE_COLLECTION.accumulateAndGet(CLAIMED.addAndGet(-bytes.getAndSet(0)), Math::min);
    }
}
