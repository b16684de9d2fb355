mod freshness;
mod recall;
