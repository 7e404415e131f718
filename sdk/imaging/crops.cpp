#include "imaging/crops.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "imaging/blob.hpp"
#include "imaging/pixels.hpp"

namespace albedo::imaging {
namespace {

Region box_around(const Image& image, const Seed& seed) {
    constexpr int margin = 4;
    return image.widened(Pixels(seed.outline, image.frame()).box, margin);
}

}  // namespace

Picture thumbnail(const Image& image, const Observer& observer, const Seed& seed, int side) {
    Picture picture = observer.picture(box_around(image, seed));
    const double zoom = std::min(1.0, 1.0 * side / std::max(picture.width, picture.height));
    cv::Mat3b view;
    cv::resize(cv::Mat(picture.height, picture.width, CV_8UC3, picture.rgb.data()), view,
               {cvCeil(zoom * picture.width), cvCeil(zoom * picture.height)}, 0, 0, cv::INTER_AREA);
    return {view.cols, view.rows, {view.datastart, view.dataend}};
}

Crop crop(const Image& image, const Seed& seed) {
    const Region box = box_around(image, seed);
    CubeInfo info = image.info;
    info.width = box.width;
    info.height = box.height;
    Crop result{Cube(info), Picture{box.width, box.height}};
    for (std::size_t band = 0; band < image.bands(); ++band) image.fill(band, box, result.cube.band(band));
    for (const std::uint8_t value : Pixels(seed.outline, image.frame()).mask(box))
        result.mask.rgb.insert(result.mask.rgb.end(), 3, value);
    return result;
}

Picture portrait(const Image& image, const Observer& observer, const Seed& seed, double window, int side) {
    const int pixels = std::max(1, cvRound(window / image.scale()));
    const double half = (pixels - 1) / 2.0;
    const cv::Rect square(cvRound(seed.centre.x - half), cvRound(seed.centre.y - half), pixels, pixels);
    const cv::Rect seen = square & cv::Rect(0, 0, image.info.width, image.info.height);
    const Region region{seen.x, seen.y, seen.width, seen.height};
    Picture colours = observer.picture(region, false);
    std::vector<std::uint8_t> mask = Pixels(seed.outline, region).mask(region);
    cv::Mat3b view(square.size(), cv::Vec3b());
    cv::Mat(seen.size(), CV_8UC3, colours.rgb.data())
        .copyTo(view(seen - square.tl()), cv::Mat(seen.size(), CV_8U, mask.data()));

    cv::resize(view, view, {side, side}, 0, 0, pixels > side ? cv::INTER_AREA : cv::INTER_LINEAR);
    cv::GaussianBlur(view, view, {3, 3}, 0);
    cv::Mat1b bright;
    cv::cvtColor(view, bright, cv::COLOR_RGB2GRAY);
    cv::threshold(bright, bright, 0, 255, cv::THRESH_OTSU);
    std::vector<Contour> contours;
    cv::findContours(bright, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    cv::fillPoly(bright, contours, 255);
    view.setTo(0, bright == 0);
    return {side, side, {view.datastart, view.dataend}};
}

}  // namespace albedo::imaging
