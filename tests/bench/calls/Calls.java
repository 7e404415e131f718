import albedo.*;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** The jobs of calls.cpp. */
record Calls(List<String> words) {
    static void main(String[] arguments) {
        Albedo.version(); // Loads the library.
        IO.println(medianSeconds(new Calls(List.of(arguments).subList(1, arguments.length)).job(arguments[0])));
    }

    /** As in timing.hpp. */
    static double medianSeconds(Runnable job) {
        List<Double> times = new ArrayList<>();
        for (long first = System.nanoTime(); times.size() < 6 && System.nanoTime() - first < 2e9;) {
            long begun = System.nanoTime();
            long spent = 0;
            int calls = 0;
            for (; spent < 5e7; calls++, spent = System.nanoTime() - begun) {
                job.run();
            }
            times.add(spent / 1e9 / calls);
        }
        List<Double> warm = times.stream().skip(times.size() > 1 ? 1 : 0).sorted().toList();
        return (warm.get((warm.size() - 1) / 2) + warm.get(warm.size() / 2)) / 2;
    }

    Runnable job(String name) {
        return switch (name) {
            case "cube" ->
                eachTray(tray -> {
                    try (Cube cube = tray.cube()) {
                        cube.values();
                    }
                });
            case "seed_table" -> eachTray(tray -> tray.segmented().table());
            case "predict_one", "predict_all" -> {
                Model model = model();
                Table table = table(1);
                double[] values = table.spectrum(0);
                yield name.equals("predict_all") ? ()
                                                       -> model.predict(table)
                                                 : () -> model.predictOne(values).getLabel();
            }
            case "calibrate" -> opened(instrument -> instrument.calibrate(_ -> {}));
            case "qualify" -> opened(instrument -> instrument.qualify(_ -> {}));
            case "light_setup" -> opened(instrument -> instrument.tuneLight("bench", true));
            case "check_driver" -> () -> Albedo.checkDriver(words.get(0));
            case "history" -> () -> Albedo.writeHistoryReport(Albedo.history(), "out/history.html", true);
            case "measure" -> opened(this::measure);
            case "report" -> this::report;
            case "read_table" -> () -> table(0);
            case "read_cube" -> withCube(0, Cube::values);
            case "convert" ->
                () -> Albedo.convert(words.subList(0, 1), words.get(1), new ConvertOptions().withOverwrite(true));
            case "spectrum" -> () -> write(Albedo.computeSingleBeam(words.get(0)).getTable());
            case "reflectance" -> this::reflectance;
            case "geometry" -> withCube(0, cube -> Albedo.fitGeometry(List.of(cube)));
            case "seeds" ->
                withTray(tray -> {
                    try (Capture found = tray.segmented()) {
                        write(found.table());
                    }
                });
            case "picture" -> withTray(tray -> tray.writePicture("out/picture.png", true));
            case "pixels" -> withCube(0, cube -> withCube(1, mask -> write(Albedo.paintedPixels(cube, mask))).run());
            case "map" -> withCube(1, cube -> new ClassMap(model(), cube).write("out/map.png", true));
            case "features" -> this::features;
            case "train" ->
                () -> Model.train(table(0), new TrainOptions().withRecipe(words.get(1))).save("out/model", true);
            case "predict" -> () -> write(model().predict(table(1)).table());
            case "evaluate" -> () -> model().evaluate(table(1), "label");
            case "transfer" -> this::transfer;
            default -> throw new IllegalArgumentException(name);
        };
    }

    Runnable eachTray(Consumer<Capture> work) {
        Run run = Run.open(words.get(0));
        List<Capture> trays = LongStream.rangeClosed(1, run.info().getCaptures()).mapToObj(run::capture).toList();
        return () -> trays.forEach(work);
    }

    Runnable opened(Consumer<Instrument> work) {
        return () -> {
            try (Instrument instrument = Instrument.open(words.get(0))) {
                work.accept(instrument);
            }
        };
    }

    Runnable withCube(int word, Consumer<Cube> work) {
        return () -> {
            try (Cube cube = Albedo.readCube(words.get(word))) {
                work.accept(cube);
            }
        };
    }

    Runnable withTray(Consumer<Capture> work) {
        return withCube(0, cube -> {
            try (Capture tray = Capture.holding(cube)) {
                work.accept(tray);
            }
        });
    }

    Model model() {
        return Model.load(words.get(0));
    }

    Table table(int word) {
        return Albedo.readTable(words.get(word));
    }

    static void write(Table table) {
        Albedo.writeTable(table, "out/table.csv", true);
    }

    void measure(Instrument instrument) {
        var options =
            new StreamOptions().withCount(Long.parseLong(words.get(1))).withRun("out/run").withOverwrite(true);
        try (CaptureStream captures = instrument.stream(options)) {
            captures.forEach(Capture::close);
        }
    }

    void report() {
        Lot lot = new Lot(new LotOptions().withModel(model()));
        lot.addFile(words.get(1));
        lot.writeReport("out/lot.html", true);
    }

    void reflectance() {
        var options = new ReflectanceOptions().withReferences(References.LINE);
        Albedo.writeReflectance(words.get(0), words.get(1), words.get(2), "out/cube.hdr", true, options);
    }

    void features() {
        var options = new ImageOptions().withWindow(Double.parseDouble(words.get(1)));
        write(Albedo.readImages(words.subList(0, 1), options.withBackbones(words.subList(2, words.size()))));
    }

    void transfer() {
        model()
            .transfer(table(1), table(2), new TransferOptions().withMethod("pds"))
            .getModel()
            .save("out/model", true);
    }
}
