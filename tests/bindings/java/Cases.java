import albedo.Albedo;
import albedo.AlbedoException;
import albedo.Axis;
import albedo.AxisUnit;
import albedo.CalibrationOptions;
import albedo.Capture;
import albedo.CaptureStream;
import albedo.Column;
import albedo.Cube;
import albedo.CubeInfo;
import albedo.ErrorCode;
import albedo.Head;
import albedo.Instrument;
import albedo.Model;
import albedo.Point;
import albedo.Seed;
import albedo.Simulator;
import albedo.StreamOptions;
import albedo.Table;
import albedo.TrainOptions;
import albedo.Trigger;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Runs the case that is named. ../cases.py and ../csharp/Cases.cs have the same ones. */
public final class Cases {
    private static final String HEAD = "virtual:head?size=200&bands=3";

    private Cases() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        String name = Pattern.compile("_(.)").matcher(arguments[0]).replaceAll(match -> match.group(1).toUpperCase());
        Cases.class.getDeclaredMethod(name).invoke(null);
    }

    private static void check(boolean holds) {
        if (!holds) {
            throw new AssertionError();
        }
    }

    private static <T extends Throwable> T thrown(Class<T> kind, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException error) {
            if (kind.isInstance(error)) {
                return kind.cast(error);
            }
            throw error;
        }
        throw new AssertionError("no " + kind);
    }

    private static Instrument calibrated(String address) {
        Instrument head = Head.open(address);
        head.calibrate(prompt -> {});
        return head;
    }

    private static CaptureStream stream(Instrument head, long count) {
        return head.stream(new StreamOptions().withCount(count));
    }

    private static Table measure(Instrument head, long count) {
        List<Table> tables = new ArrayList<>();
        stream(head, count).forEach(tray -> tables.add(tray.table()));
        return Table.joined(tables);
    }

    private static FloatBuffer copyOf(FloatBuffer values) {
        return FloatBuffer.allocate(values.remaining()).put(values.duplicate()).flip();
    }

    private static void collect() throws InterruptedException {
        System.gc();
        Thread.sleep(10);
    }

    private static double megabytes() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096e-6;
    }

    static void seedBits() {
        Instrument head = calibrated("virtual:head?size=400&bands=5");
        Model model = Model.train(measure(head, 6), new TrainOptions().withRecipe("lda"));
        StreamOptions options = new StreamOptions().withCount(2).withModel(model).withFields(Map.of("lot", "Grün 🌱"));
        for (Capture tray : head.stream(options)) {
            Table table = tray.table();
            int row = 0;
            for (Seed seed : tray.seeds()) {
                System.out.print(seed.getId() + " " + seed.getLabel());
                double[] own = {
                    seed.getLength(), seed.getConfidence(), seed.getCentre().getX(), seed.getShape().getBetaA()};
                DoubleStream.concat(Arrays.stream(own), Arrays.stream(table.spectrum(row)))
                    .forEach(number -> System.out.print(" " + Double.doubleToRawLongBits(number)));
                for (Column column : table.getColumns()) {
                    if (!List.of("time", "calibration", "tray").contains(column.getName())) {
                        System.out.print(" " + column.getName() + "=" + column.getCells().get(row));
                    }
                }
                System.out.println();
                row++;
            }
        }
    }

    static void errorsAreTyped() {
        AlbedoException error = thrown(AlbedoException.File.class, () -> Model.load("Grün 🌱.model"));
        check(error.getCode() == ErrorCode.FILE && error.getNumber() == 2);
        check(error.getMessage().contains("Grün 🌱.model"));
        check(thrown(AlbedoException.Calibration.class, () -> Head.open(HEAD).stream()).getNumber() == 10);
    }

    static void valuesAreChecked() {
        Axis axis = new Axis(AxisUnit.NANOMETRE, new double[] {400, 500});
        Table table = new Table().withAxis(axis).withSpectra(new double[] {1, 2});
        Table uneven = table.withColumns(List.of(new Column("id", List.of("a", "b"))));
        CubeInfo info = new CubeInfo().withWidth(2).withHeight(2).withAxis(axis);
        check(table.rows() == 1 && Model.class.getConstructors().length == 0);
        check(Cube.of(info, FloatBuffer.wrap(new float[] {0, 1, 2, 3, 4, 5, 6, 7})).band(1).get(2) == 6);
        thrown(AlbedoException.Usage.class, () -> Albedo.writeTable(uneven, "a.csv"));
        thrown(AlbedoException.Usage.class, () -> uneven.resampled(axis));
        thrown(AlbedoException.Usage.class, () -> table.spectrum(-1));
        thrown(AlbedoException.Usage.class, () -> Model.load("a\0b"));
        thrown(AlbedoException.Usage.class, () -> Cube.of(info, FloatBuffer.allocate(7)));
        thrown(AlbedoException.Usage.class, () -> Cube.of(info.withWidth(1 << 30).withHeight(1 << 30), null));
        thrown(NullPointerException.class, () -> Albedo.writeTable(null, "a.csv"));
        thrown(NullPointerException.class, () -> Model.load(null));
        thrown(NullPointerException.class, () -> table.withSpectra(null));
        thrown(NullPointerException.class, () -> Table.joined(Arrays.asList(table, null)));
        thrown(IndexOutOfBoundsException.class, () -> uneven.getColumns().get(1));
        thrown(UnsupportedOperationException.class, () -> uneven.getColumns().clear());
    }

    static void exceptionsFromCallbacksComeBack() {
        ArithmeticException own = new ArithmeticException();
        Instrument head = Head.open(HEAD);
        check(own == thrown(RuntimeException.class, () -> head.calibrate(prompt -> { throw own; })));
        check(own
            == thrown(RuntimeException.class,
                () -> head.calibrate(prompt -> {}, new CalibrationOptions(), share -> { throw own; })));
        thrown(AlbedoException.Calibration.class, head::calibration);
        List<Double> shares = new ArrayList<>();
        head.calibrate(prompt -> {}, new CalibrationOptions(), shares::add);
        check(shares.get(shares.size() - 1) == 1);
        Table known = measure(head, 20);
        check(own
            == thrown(RuntimeException.class, () -> Model.train(known, new TrainOptions(), share -> { throw own; })));
        check(!head.qualify(prompt -> {}).getTests().isEmpty());
    }

    static void waitsCanBeCancelled() {
        Instrument head = calibrated(HEAD);
        Table known = measure(head, 100);
        try (CaptureStream stream = head.stream(new StreamOptions().withTrigger(Trigger.MANUAL))) {
            Runnable training = () -> {
                while (true) {
                    Model.train(known, new TrainOptions(), share -> {});
                }
            };
            for (Runnable wait : List.of(stream.iterator()::next, training)) {
                CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS)
                    .execute(Thread.currentThread()::interrupt);
                thrown(AlbedoException.Cancelled.class, wait);
                check(Thread.interrupted());
            }
            stream.trigger();
            check(!stream.iterator().next().seeds().isEmpty());
        }
    }

    static void useAfterCloseIsRefused() throws Exception {
        Simulator simulator = Simulator.listen(HEAD);
        Instrument head = calibrated(simulator.address());
        CaptureStream stream = head.stream();
        Capture tray = stream.next();
        Cube cube = tray.cube();
        List<Seed> seeds = tray.seeds();
        FloatBuffer values = cube.values();
        for (AutoCloseable each : List.of(cube, tray, stream, head, simulator, cube, tray, stream, head, simulator)) {
            each.close();
            collect();
        }
        for (Runnable use : List.<Runnable>of(tray::seeds, tray::cube, cube::info, cube::values, stream::next,
                 () -> Albedo.fitGeometry(List.of(cube)))) {
            thrown(AlbedoException.Usage.class, use);
        }
        thrown(AlbedoException.Disconnected.class, head::stream);
        check(!seeds.get(0).getOutline().isEmpty() && values.isDirect());
        thrown(IllegalStateException.class, values::get);
    }

    static void closingWhileOthersWorkIsSafe() throws Exception {
        calibrated(HEAD).close();
        ExecutorService pool = Executors.newCachedThreadPool();
        for (int pause = 0; pause < 20; pause++) {
            Instrument head = Head.open(HEAD);
            CaptureStream stream = stream(head, 0);
            Capture tray = stream.next();
            List<Future<?>> jobs = new ArrayList<>();
            jobs.add(pool.submit(() -> stream.forEach(Capture::close)));
            jobs.add(pool.submit(() -> thrown(AlbedoException.Usage.class, () -> {
                while (true) {
                    check(tray.cube().values().capacity() == 120_000 && !tray.seeds().isEmpty());
                }
            })));
            Thread.sleep(pause);
            for (AutoCloseable each : List.of(head, stream, tray)) {
                jobs.add(pool.submit((Callable<?>) () -> {
                    each.close();
                    return each;
                }));
            }
            System.gc();
            for (Future<?> job : jobs) {
                job.get();
            }
        }
        pool.shutdown();
    }

    static void childrenOutliveCollectedParents() throws InterruptedException {
        CaptureStream stream = stream(calibrated(HEAD), 9);
        collect();
        Point point = stream.next().seeds().get(0).getOutline().get(1);
        FloatBuffer view = stream.next().cube().band(1).slice(2000, 30_000);
        double before = point.getX();
        FloatBuffer copy = copyOf(view);
        for (Capture tray : stream) {
            tray.cube().close();
            tray.seeds();
            collect();
        }
        check(before > 0 && point.getX() == before && view.equals(copy));
    }

    static void heldCubesDoNotStarveAcquisition() {
        List<Map.Entry<Capture, FloatBuffer>> held = new ArrayList<>();
        stream(calibrated(HEAD), 100).forEach(tray -> held.add(Map.entry(tray, tray.cube().values())));
        check(held.size() == 100);
        for (Map.Entry<Capture, FloatBuffer> each : held) {
            check(each.getValue().equals(each.getKey().cube().values()));
        }
    }

    static void droppedCubesAreCollected() throws IOException {
        Capture tray = calibrated("virtual:head?size=1000&bands=5").stream().next();
        double before = megabytes();
        for (int round = 0; round < 300; round++) {
            check(tray.cube().values().capacity() == 5_000_000 && megabytes() < before + 1000);
        }
    }

    static void memoryStaysFlat() throws IOException {
        double[] peaks = new double[4];
        for (Capture tray : stream(calibrated("virtual:head?size=128&bands=2"), 10_000)) {
            check(tray.table().rows() == tray.seeds().size() && tray.cube().values().hasRemaining());
            int quarter = (int) (tray.info().getNumber() - 1) / 2500;
            peaks[quarter] = Math.max(peaks[quarter], megabytes());
        }
        System.out.println(Arrays.toString(peaks));
        check(peaks[3] < Math.max(peaks[0], peaks[1]) + 100);
    }

    static void exitWithADeviceOpen() {
        CaptureStream stream = calibrated(HEAD).stream(new StreamOptions().withCount(0).withRun("run"));
        Capture tray = stream.next();
        new Thread(() -> stream.forEach(Capture::close)).start();
        new Thread(() -> {
            while (true) {
                tray.cube().close();
            }
        }).start();
        System.exit(3);
    }
}
