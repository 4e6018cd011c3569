"""Stacks have the axes and the calibration that tifffile and nibabel find in them."""

import gzip
import itertools
import struct
from pathlib import Path

import nibabel
import numpy as np
import pytest
import tifffile

import omino
from files import RING, read

pytestmark = pytest.mark.usefixtures("own_folder")
SIZES = {"T": 3, "Z": 5, "C": 2, "Y": 6, "X": 7}
GREY = {"photometric": "minisblack"}
TZCYX = np.arange(3 * 5 * 2 * 6 * 7, dtype="u2").reshape(list(SIZES.values()))
ZYX = TZCYX[0, :, 0]


def in_order(axes):
    return TZCYX.transpose(["TZCYX".index(axis) for axis in axes])


ORDERS = ["".join(order) + "YX" for order in itertools.permutations("TZC")]


@pytest.mark.parametrize(
    ("name", "axes"), [*itertools.product(["a.tif", "a.ome.tif"], ORDERS), ("a.tif", "TZYXC"), ("a.tif", "ZTYXC")]
)
def test_a_band_and_a_frame_pick_one_volume_whatever_the_order(name, axes):
    tifffile.imwrite(name, in_order(axes), metadata={"axes": axes}, **GREY)
    np.testing.assert_array_equal(omino.read(name, band=2, frame=3).values, TZCYX[2, :, 1])
    with pytest.raises(ValueError, match="2 bands"):
        omino.read(name, frame=1)
    with pytest.raises(ValueError, match="3 frames"):
        omino.read(name, band=1)


@pytest.mark.parametrize("name", ["a.tif", "a.ome.tif"])
def test_several_images_need_a_series(name):
    images = [ZYX, ZYX + 1000, ZYX[:2, :3].astype("f4")]
    with tifffile.TiffWriter(name) as file:
        for image in images:
            file.write(image, metadata={"axes": "ZYX"}, **GREY)
    with pytest.raises(ValueError, match=r"has 3 series: pick one with omino\.read\(path, series=N\)"):
        omino.read(name)
    for number, image in enumerate(images, 1):
        np.testing.assert_array_equal(omino.read(name, series=number).values, image)
    with pytest.raises(ValueError, match="would not keep its other series"):
        omino.write(name, omino.read(name, series=1))


def test_slices_that_were_appended_one_by_one_are_a_volume():
    for plane in ZYX:
        tifffile.imwrite("a.tif", plane, append=True)
    np.testing.assert_array_equal(omino.read("a.tif").values, ZYX)


def ome(pages, tiff_data, uuid="", facts='SizeZ="2" SizeC="2" SizeT="1"'):
    sizes = f'SizeX="7" SizeY="6" {facts}'
    pixels = f'<Pixels DimensionOrder="XYCZT" Type="uint16" {sizes}>{"".join(tiff_data)}</Pixels>'
    xml = f'<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" {uuid}><Image>{pixels}</Image></OME>'
    tifffile.imwrite("a.ome.tif", pages, description=xml, metadata=None, ome=False, **GREY)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::5])
def test_tiff_data_says_which_page_holds_a_plane(order):
    listed = [
        f'<TiffData IFD="{page}" FirstZ="{plane // 2}" FirstC="{plane % 2}"/>' for page, plane in enumerate(order)
    ]
    ome(TZCYX[0, :2].reshape(4, 6, 7)[list(order)], listed)
    np.testing.assert_array_equal(omino.read("a.ome.tif", band=2).values, TZCYX[0, :2, 1])


def test_pages_that_the_description_leaves_out_draw_a_note():
    ome(ZYX, ['<TiffData IFD="0"/>'])
    with pytest.warns(omino.FileWarning, match="not of these 5 pages"):
        np.testing.assert_array_equal(omino.read("a.ome.tif").values, ZYX)
    ome(ZYX, ["<TiffData/>"])
    with pytest.warns(omino.FileWarning, match="covers 4 of the 5 pages"):
        np.testing.assert_array_equal(omino.read("a.ome.tif", band=1).values, ZYX[:4:2])


def test_a_plane_that_was_never_taken_is_named():
    ome(TZCYX[0, :2].reshape(4, 6, 7)[:3], ['<TiffData IFD="0" PlaneCount="3"/>'])
    np.testing.assert_array_equal(omino.read("a.ome.tif", band=1).values, TZCYX[0, :2, 0])
    with pytest.raises(ValueError, match="no page for slice 2 of channel 2"):
        omino.read("a.ome.tif", band=2)


def test_missing_planes_are_not_closed_up():
    def listed(axis):
        return [f'<TiffData IFD="{page}" First{axis}="{index}"/>' for page, index in enumerate((0, 1, 4))]

    ome(ZYX[:3], listed("Z"), facts='SizeZ="5" SizeC="1" SizeT="1"')
    with pytest.raises(ValueError, match="no page for slice 3"):
        omino.read("a.ome.tif")
    ome(ZYX[:3], listed("T"), facts='SizeZ="1" SizeC="1" SizeT="5"')
    np.testing.assert_array_equal(omino.read("a.ome.tif", frame=5).values, ZYX[2])


def test_a_stack_that_ends_early_draws_a_note():
    ome(ZYX, ["<TiffData/>"], facts='SizeZ="10" SizeC="1" SizeT="1"')
    with pytest.warns(omino.FileWarning, match="more planes than the file holds"):
        raster = omino.read("a.ome.tif")
    np.testing.assert_array_equal(raster.values, ZYX)
    with pytest.raises(ValueError, match="this is the input"):
        omino.write("a.ome.tif", raster)


def test_writing_invents_no_depth_and_no_unit():
    ome(ZYX, ["<TiffData/>"], facts='SizeZ="5" SizeC="1" SizeT="1" PhysicalSizeX="0.5" PhysicalSizeY="0.5"')
    raster = omino.read("a.ome.tif")
    for name in ("b.tif", "b.ome.tif"):
        omino.write(name, raster)
        np.testing.assert_array_equal(omino.read(name).spacing, (np.nan, 0.5, 0.5))
    with pytest.warns(omino.FileWarning, match="no unknown depth"):
        omino.write("b.nii", raster)
    with pytest.warns(omino.FileWarning, match="no unknown unit"):
        omino.write("b.nii", omino.Raster(ZYX, spacing=2))


@pytest.mark.parametrize("uuid", ['UUID="urn:1"', ""])
def test_one_file_of_a_set_gives_its_own_planes(uuid):
    files = ['<UUID FileName="other.ome.tif">urn:0</UUID>', '<UUID FileName="a.ome.tif">urn:1</UUID>']
    listed = [
        f'<TiffData IFD="{1 - z}" FirstZ="{z}" FirstC="{c}">{files[c]}</TiffData>' for z in (0, 1) for c in (0, 1)
    ]
    ome(ZYX[:2], listed, uuid)
    with pytest.warns(omino.FileWarning, match="covers 2 files"):
        np.testing.assert_array_equal(omino.read("a.ome.tif").values, ZYX[1::-1])


def metamorph(compression=1):
    """Its private tags count planes and settings, not values, which no library writes."""
    data = ZYX.astype("<u2").tobytes()
    planes_at = 8 + len(data)
    planes = struct.pack("<6I", 5, 2, 2450000, 0, 2450000, 0) * len(ZYX)
    values_at = planes_at + len(planes)
    values = struct.pack("<5I4s", 1, 4, 1, 2, 3, b"um")
    settings = struct.pack("<8I", 3, 1, 4, values_at, 5, values_at + 8, 6, values_at + 16)
    settings_at = values_at + len(values)
    tags = [(256, 7), (257, 6), (258, 16), (259, compression), (262, 1), (273, 8), (278, 6), (279, ZYX[0].nbytes)]
    entries = [(tag, 4, 1, value) for tag, value in tags] + [
        (33628, 4, 4, settings_at),
        (33629, 5, len(ZYX), planes_at),
    ]
    directory = struct.pack("<H", len(entries)) + b"".join(struct.pack("<HHII", *entry) for entry in entries) + bytes(4)
    header = b"II*\0" + struct.pack("<I", settings_at + len(settings))
    Path("a.stk").write_bytes(header + data + planes + values + settings + directory)


def test_a_metamorph_stack_is_read_whole_or_refused_by_name():
    metamorph()
    raster = omino.read("a.stk")
    np.testing.assert_array_equal(raster.values, tifffile.imread("a.stk"))
    assert (raster.shape, raster.spacing, raster.unit) == (ZYX.shape, (2.5, 0.5, 0.25), "um")
    metamorph(compression=5)
    with pytest.raises(ValueError, match="compressed MetaMorph stack of 5 planes"):
        omino.read("a.stk")


def test_time_points_of_a_zeiss_file_are_not_slices():
    info = struct.pack("<10i3d", 0x0400494C, 64, 7, 6, 5, 1, 3, 2, 0, 0, 0.25e-6, 0.5e-6, 2e-6)
    pages = TZCYX[:, :, 0].reshape(-1, 6, 7)
    tifffile.imwrite("a.lsm", pages, metadata=None, extratags=[(34412, "B", len(info), info, True)], **GREY)
    raster = omino.read("a.lsm", frame=2)
    np.testing.assert_array_equal(raster.values, TZCYX[1, :, 0])
    assert raster.spacing == pytest.approx((2, 0.5, 0.25))


CALIBRATED = {
    "imagej.tif": {"imagej": True, "resolution": (4, 3), "metadata": {"axes": "ZYX", "spacing": 2.0, "unit": "micron"}},
    "plain.tif": {"resolution": (4, 3), "metadata": {"axes": "ZYX", "spacing": 2.0, "unit": "um"}},
    "a.ome.tif": {
        "metadata": {"axes": "ZYX", "PhysicalSizeX": 0.25, "PhysicalSizeY": 1 / 3}
        | {"PhysicalSizeZ": 2000, "PhysicalSizeZUnit": "nm"}
    },
}


@pytest.mark.parametrize("name", CALIBRATED)
def test_a_calibration_gives_sizes_their_units_and_is_written_back(name):
    tifffile.imwrite(name, np.stack([RING] * 3), **CALIBRATED[name], **GREY)
    raster = omino.read(name)
    assert (raster.spacing, raster.unit) == (pytest.approx((2, 1 / 3, 0.25)), "um")
    # The ring has 24 voxels of a sixth of a cubic micrometre, and each hole is a twelfth of a square one.
    assert [omino.label(name, min_size=size)[1] for size in ("4um3", "4.01um3")] == [1, 0]
    assert [omino.fill(name, per_slice=True, max_size=size).sum() for size in ("0.09um2", "0.08um2")] == [27, 24]

    omino.write("out.tif", omino.label(raster)[0], like=raster)
    with tifffile.TiffFile("out.tif") as file:
        assert (file.series[0].axes, file.pages[0].resolution) == ("ZYX", (4, 3))
        assert (file.imagej_metadata["spacing"], file.imagej_metadata["unit"]) == (pytest.approx(2), "um")
    omino.write("out.ome.tif", raster)
    with tifffile.TiffFile("out.ome.tif") as file:
        pixels = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
        assert (file.series[0].axes, pixels["PhysicalSizeX"], pixels["PhysicalSizeZUnit"]) == ("ZYX", 0.25, "µm")
    omino.write("out.nii", raster)
    header = nibabel.load("out.nii").header
    assert (header.get_zooms(), header.get_xyzt_units()[0]) == (pytest.approx(raster.spacing), "micron")


@pytest.mark.parametrize("out", ["out.tif", "out.ome.tif"])
def test_time_stays_time_and_has_no_depth(out):
    metadata = {"axes": "TYX", "finterval": 0.5, "unit": "um"}
    tifffile.imwrite("a.tif", ZYX, imagej=True, resolution=(2, 2), metadata=metadata)
    omino.write(out, read("a.tif"))
    with tifffile.TiffFile(out) as file:
        assert file.series[0].axes == "TYX" and "0.5" in file.pages[0].description
    with pytest.raises(ValueError, match="gives all three"):
        omino.label(read(out), min_size="1um3")


@pytest.mark.parametrize(("dpi", "spacing"), [(72, None), (96, None), (400, (0.0025, 0.0025))])
def test_a_scanners_resolution_counts_unless_it_is_a_placeholder(dpi, spacing):
    tifffile.imwrite("a.tif", RING, resolution=(dpi, dpi), resolutionunit="inch", photometric="miniswhite")
    omino.write("a.tif", read("a.tif"))
    assert read("a.tif").spacing == spacing
    with tifffile.TiffFile("a.tif") as file:
        assert file.pages[0].photometric == tifffile.PHOTOMETRIC.MINISWHITE


AFFINE = np.array([[0, 0.8, 0, -90], [1.5, 0, 0, 12], [0, 0, 3, 7], [0, 0, 0, 1]])


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("dtype", ["u1", ">i2", "u4", "i8", ">f4", "f8"])
@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz"])
def test_nifti_goes_in_and_out_as_nibabel_has_it(kind, dtype, name):
    header = kind.header_class(endianness=">" if dtype[0] == ">" else "<")
    image = kind(ZYX.astype(dtype), AFFINE, header, dtype=dtype)
    image.set_qform(AFFINE, 1)
    nibabel.save(image, name)
    raster = omino.read(name)
    np.testing.assert_array_equal(raster.values, ZYX.astype(dtype))
    assert (raster.spacing, raster.unit) == (pytest.approx((1.5, 0.8, 3)), "mm")

    omino.write(f"out.{name}", raster.values.data.astype("i4"), like=raster)
    back = nibabel.load(f"out.{name}")
    np.testing.assert_array_equal(back.dataobj, raster.values)
    np.testing.assert_allclose([back.get_sform(), back.get_qform()], [AFFINE] * 2, atol=1e-3)


def test_nifti_has_frames_and_a_scale():
    image = nibabel.Nifti1Image(TZCYX[:, :, 0].transpose(1, 2, 3, 0), np.eye(4))
    image.header.set_slope_inter(0.5, -1024)
    nibabel.save(image, "a.nii.gz")
    expected = nibabel.load("a.nii.gz").get_fdata()[..., 1]
    np.testing.assert_array_equal(omino.read("a.nii.gz", frame=2, unscale=True).values, expected)
    omino.write("b.nii", read("a.nii.gz", frame=2))
    np.testing.assert_array_equal(nibabel.load("b.nii").get_fdata(), expected)
    with pytest.raises(ValueError, match="3 frames"):
        omino.read("a.nii.gz")


def test_a_side_too_long_for_version_1_makes_version_2():
    omino.write("a.nii", np.eye(2, 40_000, dtype=bool))
    image = nibabel.load("a.nii")
    assert isinstance(image, nibabel.Nifti2Image) and np.array_equal(image.dataobj, np.eye(2, 40_000))


def test_a_cut_or_changed_nifti_file_is_refused():
    omino.write("a.nii", ZYX)
    whole = Path("a.nii").read_bytes()
    packed = gzip.compress(whole)
    for damaged in (whole[:-1], packed[:-20], packed[:-8] + bytes(4) + packed[-4:]):
        Path("b.nii").write_bytes(damaged)
        with pytest.raises(ValueError, match="damaged or cut short"):
            omino.read("b.nii")


def test_a_real_segmentation_keeps_its_place_and_the_names_of_its_organs(real_grids):
    original = nibabel.load(real_grids / "ct_labels.nii.gz")
    raster = omino.read(real_grids / "ct_labels.nii.gz")
    np.testing.assert_array_equal(raster.values, original.dataobj)
    assert raster.spacing == original.header.get_zooms()
    omino.write("a.nii.gz", omino.fill(raster), like=raster)
    back = nibabel.load("a.nii.gz")
    np.testing.assert_array_equal(back.affine, original.affine)
    assert back.header.extensions[0].get_content() == original.header.extensions[0].get_content()
