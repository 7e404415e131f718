package albedo;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** An instrument's procedures, with callbacks. They are called on the caller's thread, and an interrupt ends a step. */
abstract class GuidedInstrument {
    abstract Procedure beginCalibration(CalibrationOptions options);

    abstract Procedure beginQualification(QualificationOptions options);

    abstract void cancel();

    /** Leads through the references. {@code ask} returns when the one that it is told of is in place. */
    public CalibrationInfo calibrate(Consumer<Prompt> ask) {
        return calibrate(ask, new CalibrationOptions(), share -> {});
    }

    /** The same with options. {@code progress} is told the share of each step that is done. */
    public CalibrationInfo calibrate(Consumer<Prompt> ask, CalibrationOptions options, DoubleConsumer progress) {
        Monitor monitor = new Monitor();
        return stepThrough(beginCalibration(options.watched(monitor)), monitor, ask, progress).result();
    }

    /** Tests the instrument's performance, in steps as {@code calibrate} does. */
    public Qualification qualify(Consumer<Prompt> ask) {
        return qualify(ask, new QualificationOptions(), share -> {});
    }

    /** The same with options and progress. */
    public Qualification qualify(Consumer<Prompt> ask, QualificationOptions options, DoubleConsumer progress) {
        Monitor monitor = new Monitor();
        return stepThrough(beginQualification(options.watched(monitor)), monitor, ask, progress).qualification();
    }

    private Procedure stepThrough(Procedure procedure, Monitor monitor, Consumer<Prompt> ask, DoubleConsumer progress) {
        while (!procedure.done()) {
            ask.accept(procedure.prompt());
            Jobs.watch(unused -> {
                procedure.proceed();
                return procedure;
            }, progress, monitor, this::cancel);
        }
        return procedure;
    }
}
