import albedo.Capture;
import albedo.CaptureStream;
import albedo.Head;
import albedo.Instrument;
import albedo.Model;
import albedo.Seed;
import albedo.StreamOptions;
import albedo.Table;
import albedo.TrainOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Calibrates a head, trains a model on trays of known seeds, and classifies a new tray. */
public final class ClassifyTrays {
    private ClassifyTrays() {}

    public static void main(String[] arguments) {
        List<Table> known = new ArrayList<>();
        try (Instrument head = Head.open("virtual:head?size=512")) {
            head.calibrate(prompt -> System.out.println(prompt.getText()));
            try (CaptureStream trays = head.stream(new StreamOptions().withCount(6))) {
                trays.forEach(tray -> known.add(tray.table()));
            }
        }
        Model model = Model.train(Table.joined(known), new TrainOptions().withLabel("label").withRecipe("lda"));

        // The calibration is stored, so it serves whoever opens the head next.
        try (Instrument head = Head.open("virtual:head?size=512&seed=2");
            CaptureStream trays = head.stream(new StreamOptions().withCount(1).withModel(model))) {
            for (Capture tray : trays) {
                for (Seed seed : tray.seeds()) {
                    System.out.printf(Locale.ROOT, "%s %.2f mm %s %.2f%n", seed.getId(), seed.getLength(),
                        seed.getLabel(), seed.getConfidence());
                }
            }
        }
    }
}
