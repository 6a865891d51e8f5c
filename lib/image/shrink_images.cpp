#include "lib/image/shrink_images.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/base/parallel.h"
#include "lib/base/progress.h"
#include "lib/base/text.h"
#include "lib/base/wording.h"
#include "lib/image/flat_maps.h"
#include "lib/image/original.h"
#include "lib/image/search.h"
#include "lib/pixels/image_files.h"
#include "lib/scene/gltf_extensions.h"

namespace packer {
namespace {

using Outcome = ImageResult::Outcome;

struct ImageJob {
    const Image& image;
    const ImageOptions& options;
    std::vector<TextureUse> uses;
    ImageResult result;
    std::optional<Texel> color;  // of a factor
};

std::string image_label(size_t place, const Image& image) {
    return fmt::format("image {}{}{}", place, image.name.empty() ? "" : " " + in_quotes(image.name),
                       image.origin.empty() ? "" : " from " + image.origin);
}

// A file holds few digits of each. The error is rounded up, but not past the bound.
ImageFacts facts_of(ImageSize size, double error, double bound, double share) {
    if (std::max(size.width, size.height) > UINT16_MAX) return {};
    return {size.width, size.height, std::min(std::ceil(error * 100) / 100, bound), std::ceil(share * 1000) / 1000};
}

// PNG can hold any image within any error.
CodedImage least_file_or_png(const Original& original, pk_image_format format, int effort, ImageResult& result) {
    try {
        return least_file(original, format, result.error_asked, effort);
    } catch (const Error& error) {
        result.remark = fmt::format("it is not {}: {}", image_type(format).name, error.what());
        return least_file(original, PK_PNG, result.error_asked, effort);
    }
}

void code_image(ImageJob& job, const Original& original, ImageSize source_size, int effort) {
    ImageResult& result = job.result;
    const pk_image_format format = job.options.format.value_or(PK_PNG);
    CodedImage coded = least_file_or_png(original, format, effort, result);
    result.outcome = Outcome::coded;
    if (coded.file.size() >= result.source_bytes) {
        if (result.remark.empty() && image_type(job.image.data).format != format)
            result.remark = fmt::format("it is not {}, which would be larger than its source", image_type(format).name);
        if (original.pixels.size() == source_size) {
            coded = {job.image.data, source_size};
            result.outcome = Outcome::kept;
        } else if (CodedImage png = least_file(original, PK_PNG, result.error_asked, effort);
                   png.file.size() < coded.file.size()) {
            coded = std::move(png);
        }
    }
    if (image_type(coded.file).format == format) result.remark.clear();
    if (coded.file.size() > result.source_bytes) result.remark = "its source is fewer bytes, but is over --image-size";
    result.file = std::move(coded.file);
    result.facts = facts_of(coded.size, coded.error, result.error_asked, used_share(original));
}

std::string why_unread(const ImageType& type) {
    if (type.name == "other") return "it is damaged or of an unknown format";
    return type.format == PK_KTX2 || type.format == PK_OTHER_FORMAT ? fmt::format("packer cannot read {}", type.name)
                                                                    : "it is damaged";
}

void shrink_image(ImageJob& job, int effort) {
    ImageResult& result = job.result;
    if (job.uses.empty()) {
        result.outcome = Outcome::unused;
        return;
    }
    std::optional<Pixels> pixels = decode_image(job.image.data);
    if (!pixels) {
        result.file = job.image.data;
        result.remark = "it is kept as it is, as " + why_unread(image_type(job.image.data));
        return;
    }
    const ImageSize source_size = pixels->size();
    const Original original = original_of(std::move(*pixels), job.uses, job.options);
    job.color = color_for_factors(original, job.uses, result.error_asked);
    if (!job.color) return code_image(job, original, source_size, effort);
    result.outcome = Outcome::factor;
    result.file = encode_png(*job.color, 1, 1, 4);
    result.facts =
        facts_of({1, 1}, measure_image(original, image_of(*job.color)), result.error_asked, used_share(original));
}

void require_few_enough_pixels(const ImageJob& job) {
    const ImageSize size = image_size(job.image.data).value_or(ImageSize());
    if (size.area() <= most_pixels || job.uses.empty()) return;
    throw Error(fmt::format("{} has {} x {} pixels, and --images takes at most {}", job.result.label, size.width,
                            size.height, with_commas(most_pixels)));
}

std::vector<ImageJob> jobs_of(const Scene& scene, const std::vector<MaterialFaces>& faces,
                              const std::vector<ImageOptions>& options) {
    std::vector<std::vector<TextureUse>> uses = uses_of_images(scene, faces, options);
    std::vector<ImageJob> jobs;
    for (size_t index = 0; index < scene.images.size(); index++) {
        const Image& image = scene.images[index];
        if (!options[index].format || image.data.empty()) continue;
        const ImageResult result{.source = index,
                                 .name = image.name,
                                 .label = image_label(index, image),
                                 .source_bytes = image.data.size(),
                                 .error_asked = options[index].error.value_or(ImageOptions::default_error)};
        require_few_enough_pixels(jobs.emplace_back(ImageJob{image, options[index], std::move(uses[index]), result}));
    }
    return jobs;
}

// A material that is on no face had no say in what its images became, so it loses them.
void take_results(const Scene& scene, const std::vector<ImageJob>& jobs, ShrunkImages& shrunk) {
    std::vector<const ImageJob*> job_of(scene.images.size());
    std::set<int> with_say;
    for (const ImageJob& job : jobs) {
        job_of[job.result.source] = &job;
        for (const TextureUse& use : job.uses) {
            with_say.insert(use.material);
            if (job.color) fold_into_factors(*job.color, use, shrunk.materials[use.material]);
        }
    }
    std::vector<int> places;
    for (size_t index = 0; index < scene.images.size(); index++) {
        const ImageJob* job = job_of[index];
        const bool stays = !job || job->result.is_stored();
        places.push_back(stays ? int(shrunk.images.size()) : -1);
        if (stays)
            shrunk.images.push_back(
                job ? Image{.name = job->image.name, .data = job->result.file, .facts = job->result.facts}
                    : scene.images[index]);
    }
    for (size_t index = 0; index < shrunk.materials.size(); index++) {
        const bool had_say = with_say.contains(int(index));
        const auto goes = [&](const Texture& texture) {
            return texture.image >= 0 && (places[texture.image] < 0 || (job_of[texture.image] && !had_say));
        };
        if (drop_textures(shrunk.materials[index], goes) && !had_say)
            note_once(shrunk.not_stored, "the maps of materials that are on no face");
        for (Texture& texture : shrunk.materials[index].textures) {
            if (texture.image >= 0) texture.image = places[texture.image];
        }
    }
}

}  // namespace

ShrunkImages shrink_images(const Scene& scene, const std::vector<MaterialFaces>& faces,
                           const std::vector<ImageOptions>& options, int effort) {
    std::vector<ImageJob> jobs = jobs_of(scene, faces, options);
    Progress progress("images", jobs.size());
    parallel_for(jobs.size(), [&](size_t index) {
        try {
            shrink_image(jobs[index], effort);
        } catch (const MissingLibrary& missing) {
            throw MissingLibrary(jobs[index].result.label + ": " + missing.what());
        }
        progress.advance();
    });
    ShrunkImages shrunk{scene.materials};
    take_results(scene, jobs, shrunk);
    for (ImageJob& job : jobs) {
        const std::string& label = job.result.label;
        if (!job.result.remark.empty()) shrunk.warnings.push_back(label + ": " + job.result.remark);
        if (job.result.outcome == Outcome::unused) shrunk.not_stored.push_back(label + ", which no face shows");
        shrunk.results.push_back(std::move(job.result));
    }
    return shrunk;
}

}  // namespace packer
