mod languages;
mod nested;
