//! What each projection and its parameters are called in GeoTIFF, in PROJ and in version 1 of well-known text.

/// A parameter's name in PROJ, and in well-known text.
pub type Parameter = (&'static str, &'static str);

pub struct Method {
    /// In GeoTIFF's keys.
    pub number: u16,
    /// With the flags that pick this variant.
    pub proj: &'static str,
    pub wkt: &'static str,
    /// All but the false origin, which each has.
    pub parameters: &'static [Parameter],
}

pub const MERCATOR: u16 = 7;
pub const CONIC_WITH_ONE_PARALLEL: u16 = 9;
pub const POLAR_STEREOGRAPHIC: u16 = 15;
/// For a projection that GeoTIFF lacks. No key has this value, which stands for "undefined".
const UNNUMBERED: u16 = 0;

const ORIGIN_LATITUDE: Parameter = ("lat_0", "latitude_of_origin");
const MERIDIAN: Parameter = ("lon_0", "central_meridian");
const CENTRE_LATITUDE: Parameter = ("lat_0", "latitude_of_center");
const CENTRE_LONGITUDE: Parameter = ("lon_0", "longitude_of_center");
const SCALE: Parameter = ("k_0", "scale_factor");
const TRUE_SCALE: Parameter = ("lat_ts", "standard_parallel_1");
const FIRST_PARALLEL: Parameter = ("lat_1", "standard_parallel_1");
const SECOND_PARALLEL: Parameter = ("lat_2", "standard_parallel_2");

const ORIGIN: &[Parameter] = &[ORIGIN_LATITUDE, MERIDIAN];
const SCALED_ORIGIN: &[Parameter] = &[ORIGIN_LATITUDE, MERIDIAN, SCALE];
const CENTRE: &[Parameter] = &[CENTRE_LATITUDE, CENTRE_LONGITUDE];
const CONE: &[Parameter] = &[CENTRE_LATITUDE, CENTRE_LONGITUDE, FIRST_PARALLEL, SECOND_PARALLEL];
const OBLIQUE: &[Parameter] =
    &[CENTRE_LATITUDE, ("lonc", "longitude_of_center"), ("alpha", "azimuth"), ("gamma", "rectified_grid_angle"), SCALE];

/// Of the variants of one projection, the simpler comes first.
pub const METHODS: &[Method] = &[
    method(1, "tmerc", "Transverse_Mercator", SCALED_ORIGIN),
    method(27, "tmerc +axis=wsu", "Transverse_Mercator_South_Orientated", SCALED_ORIGIN),
    method(3, "omerc +no_uoff", "Hotine_Oblique_Mercator", OBLIQUE),
    method(9815, "omerc", "Hotine_Oblique_Mercator_Azimuth_Center", OBLIQUE),
    method(MERCATOR, "merc", "Mercator_1SP", &[MERIDIAN, SCALE]),
    method(UNNUMBERED, "merc", "Mercator_2SP", &[MERIDIAN, TRUE_SCALE]),
    method(CONIC_WITH_ONE_PARALLEL, "lcc", "Lambert_Conformal_Conic_1SP", SCALED_ORIGIN),
    method(8, "lcc", "Lambert_Conformal_Conic_2SP", &[ORIGIN_LATITUDE, MERIDIAN, FIRST_PARALLEL, SECOND_PARALLEL]),
    method(10, "laea", "Lambert_Azimuthal_Equal_Area", CENTRE),
    method(11, "aea", "Albers_Conic_Equal_Area", CONE),
    method(12, "aeqd", "Azimuthal_Equidistant", CENTRE),
    method(13, "eqdc", "Equidistant_Conic", CONE),
    method(POLAR_STEREOGRAPHIC, "stere", "Polar_Stereographic", SCALED_ORIGIN),
    method(UNNUMBERED, "stere", "Polar_Stereographic", &[("lat_ts", "latitude_of_origin"), MERIDIAN]),
    method(14, "stere", "Stereographic", SCALED_ORIGIN),
    method(16, "sterea", "Oblique_Stereographic", SCALED_ORIGIN),
    method(17, "eqc", "Equirectangular", &[ORIGIN_LATITUDE, MERIDIAN, TRUE_SCALE]),
    method(18, "cass", "Cassini_Soldner", ORIGIN),
    method(19, "gnom", "Gnomonic", ORIGIN),
    method(20, "mill +R_A", "Miller_Cylindrical", &[CENTRE_LONGITUDE]),
    method(21, "ortho", "Orthographic", ORIGIN),
    method(22, "poly", "Polyconic", ORIGIN),
    method(23, "robin", "Robinson", &[CENTRE_LONGITUDE]),
    method(24, "sinu", "Sinusoidal", &[CENTRE_LONGITUDE]),
    method(25, "vandg +R_A", "VanDerGrinten", &[MERIDIAN]),
    method(26, "nzmg", "New_Zealand_Map_Grid", ORIGIN),
    method(28, "cea", "Cylindrical_Equal_Area", &[MERIDIAN, TRUE_SCALE]),
    method(UNNUMBERED, "moll", "Mollweide", &[MERIDIAN]),
];

const fn method(number: u16, proj: &'static str, wkt: &'static str, parameters: &'static [Parameter]) -> Method {
    Method { number, proj, wkt, parameters }
}
